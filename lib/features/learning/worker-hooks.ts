import type { WorkerHooks } from "#core/operations/hooks.ts";
import type { RunScope } from "#core/runs/scope.ts";
import { publishedVersion } from "#core/runs/versions.ts";
import type { LearnedPort } from "#engine/steps/ports.ts";
import { log } from "#platform/base/log.ts";
import type { Store } from "#platform/db/store.ts";
import type { Encoder } from "#platform/encoder/encoder.ts";
import { encoderOf } from "#platform/encoder/installed.ts";
import { learnFromDecision } from "./decided-drafts.ts";
import { recordModelAnswer } from "./examples.ts";
import { recordOf } from "./keyword-checks.ts";
import { learnersOf } from "./learners.ts";
import { consult, learningIsOn } from "./port.ts";
import { learnedExamples } from "./schema.ts";
import { questionsOf } from "./sortings.ts";

/** Any further flow's learners are built when its first mail comes. */
const FLOWS_BUILT_AT_START = 10;

export const learningHooks: WorkerHooks = {
  ports: async (store, scope) =>
    learningIsOn(store.config.env) ? { learned: learnedPort(store, scope, await encoderOf(store)) } : {},

  async start(store) {
    const stop = learnersOf(store).start();
    const building = buildLearners(store).catch((error) => log.error({ error }, "learners were not built at start"));
    return () => building.then(stop);
  },

  async onDecision(store, draft) {
    if (learningIsOn(store.config.env)) await learnFromDecision(store, draft);
  },
};

function learnedPort(
  store: Store,
  { flowId, runId, mailbox, conversationId, messageId, address }: RunScope,
  encoder: Encoder | undefined,
): LearnedPort {
  const live = runId !== null;
  const guessWith =
    (encoder: Encoder | undefined): LearnedPort["guess"] =>
    async (question, canAudit) => {
      const learner = await learnersOf(store).get({ flowId, ...question }, { live });
      if (!learner) return undefined;
      const record = await recordOf(store, flowId, question);
      // A dry run's answer teaches nothing, so an audit would only cost a call.
      return consult(learner, question, { record, canAudit: canAudit && live, forReal: live, encoder });
    };
  return {
    // A live run guesses inside a transaction.
    guess: guessWith(live ? undefined : encoder),
    guessSlowly: live && encoder ? guessWith(encoder) : undefined,
    async learn(question, reading) {
      if (!live || !conversationId || !messageId) return;
      const source = { flowId, mailboxId: mailbox.id, conversationId, messageId, address };
      await recordModelAnswer(store, source, question, reading);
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
