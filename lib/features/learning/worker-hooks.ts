import { runById } from "#core/conversations/rows.ts";
import type { WorkerHooks } from "#core/operations/hooks.ts";
import type { RunScope } from "#core/runs/scope.ts";
import { publishedVersion } from "#core/runs/versions.ts";
import type { LearnedPort } from "#engine/steps/ports.ts";
import { log } from "#platform/base/log.ts";
import type { Store } from "#platform/db/store.ts";
import { recordModelAnswer, recordPersonAnswer } from "./examples.ts";
import { learnersOf } from "./learners.ts";
import { consult, learningIsOn } from "./port.ts";
import { learnedExamples } from "./schema.ts";
import { questionsOf, sortingsOf } from "./sortings.ts";

/** Any further flow's learners are built when its first mail comes. */
const FLOWS_BUILT_AT_START = 10;

export const learningHooks: WorkerHooks = {
  ports: (store, scope) => (learningIsOn(store.config.env) ? { learned: learnedPort(store, scope) } : {}),

  async start(store) {
    const stop = learnersOf(store).start();
    const building = buildLearners(store).catch((error) => log.error({ error }, "learners were not built at start"));
    return () => building.then(stop);
  },

  /** Only a template approved as it stood vouches for the category: an agent or a person can answer well from a wrong one. */
  async onDecision(store, { status, decidedBy, author, templateKey, runId }) {
    const vouches = status === "sent" && decidedBy?.kind === "person" && author.kind === "flow" && templateKey;
    if (!vouches || !runId || !learningIsOn(store.config.env)) return;
    for (const { source, question, category, byKeyword } of await sortingsOf(store, await runById(store, runId))) {
      if (category) await recordPersonAnswer(store, source, question, { category, how: "approved", byKeyword });
    }
  },
};

function learnedPort(
  store: Store,
  { flowId, runId, mailbox, conversationId, messageId, address }: RunScope,
): LearnedPort {
  const live = runId !== null;
  return {
    async guess(question, canAudit) {
      const learner = await learnersOf(store).get({ flowId, ...question }, { live });
      // A dry run's answer teaches nothing, so an audit would only cost a call.
      return learner && consult(learner, question, { canAudit: canAudit && live, forReal: live });
    },
    async learn(question, { requests: [{ category }] }) {
      if (!live || !conversationId || !messageId) return;
      const source = { flowId, mailboxId: mailbox.id, conversationId, messageId, address };
      await recordModelAnswer(store, source, question, category);
    },
  };
}

async function buildLearners(store: Store): Promise<void> {
  if (!learningIsOn(store.config.env)) return;
  const flows = store.db.selectDistinct({ flowId: learnedExamples.flowId }).from(learnedExamples);
  for (const { flowId } of await flows.limit(FLOWS_BUILT_AT_START)) {
    const version = await publishedVersion(store, flowId);
    for (const question of version ? questionsOf(version.flow) : []) {
      void learnersOf(store).get({ flowId, ...question }, { live: true });
    }
  }
}
