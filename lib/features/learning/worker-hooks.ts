import { AsyncResource } from "node:async_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { eq } from "drizzle-orm";
import type { WorkerHooks } from "#core/operations/hooks.ts";
import type { RunScope } from "#core/runs/scope.ts";
import { publishedVersion } from "#core/runs/versions.ts";
import type { LearnedPort } from "#engine/steps/ports.ts";
import { log } from "#platform/base/log.ts";
import { MINUTE } from "#platform/base/time.ts";
import { perWorker, type Store } from "#platform/db/store.ts";
import type { Encoder } from "#platform/encoder/encoder.ts";
import { encoderOf } from "#platform/encoder/installed.ts";
import { learnFromDecision } from "./decided-drafts.ts";
import { EXAMPLES_TOPIC, recordModelAnswer } from "./examples.ts";
import { recordOf } from "./keyword-checks.ts";
import { learnersOf } from "./learners.ts";
import { consult, learningIsOn } from "./port.ts";
import { learnedExamples } from "./schema.ts";
import { questionsOf } from "./sortings.ts";

/** Any further flow's learners are built when its first mail comes. */
const FLOWS_BUILT_AT_START = 10;
const LONGEST_WAIT = MINUTE;

const buildsOf = perWorker(() => ({ begun: Promise.resolve() }));

export const learningHooks: WorkerHooks = {
  async ports(store, scope) {
    if (!learningIsOn(store.config.env)) return {};
    // Mail that comes just after a start or a publishing must find its learner being built, or it would not wait for it.
    if (scope.runId !== null) await buildsOf(store).begun;
    return { learned: learnedPort(store, scope, await encoderOf(store)) };
  },

  async start(store) {
    const stop = learnersOf(store).start();
    const builds = buildsOf(store);
    function build(flowId?: string) {
      builds.begun = builds.begun
        .then(() => buildLearners(store, flowId))
        .catch((error) => log.error({ error }, "learners were not built"));
    }
    build();
    // A flow made from history has all its examples before its first mail. It may be published before they are stored.
    const listeners = [
      store.subscribe(
        "flows",
        AsyncResource.bind((flowId) => flowId && build(flowId)),
      ),
      store.subscribe(
        EXAMPLES_TOPIC,
        AsyncResource.bind((id) => id || build()),
      ),
    ];
    return () => {
      for (const unsubscribe of listeners) unsubscribe();
      return builds.begun.then(stop);
    };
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
  const isBuilding = () => learnersOf(store).isBuilding(flowId);
  // With no model, a mail that does not wait for the learner goes to a person.
  const guessSlowly: LearnedPort["guess"] = async (question, canAudit) => {
    const deadline = Date.now() + LONGEST_WAIT;
    // Asking for it starts the learner by words, which stands in while the examples are encoded.
    const isReady = async () => (await learnersOf(store).get({ flowId, ...question }, { live })) !== undefined;
    while (!canAudit && !(await isReady()) && isBuilding() && Date.now() < deadline) await sleep(50);
    return guessWith(encoder)(question, canAudit);
  };
  return {
    // A live run guesses inside a transaction.
    guess: guessWith(live ? undefined : encoder),
    guessSlowly: live && (encoder || isBuilding()) ? guessSlowly : undefined,
    async learn(question, reading) {
      if (!live || !conversationId || !messageId) return;
      const source = { flowId, mailboxId: mailbox.id, conversationId, messageId, address };
      await recordModelAnswer(store, source, question, reading);
    },
  };
}

async function buildLearners(store: Store, only?: string): Promise<void> {
  if (!learningIsOn(store.config.env)) return;
  const flows = store.db
    .selectDistinct({ flowId: learnedExamples.flowId })
    .from(learnedExamples)
    .where(only ? eq(learnedExamples.flowId, only) : undefined);
  for (const { flowId } of await flows.limit(FLOWS_BUILT_AT_START)) {
    const version = await publishedVersion(store, flowId);
    for (const question of version ? questionsOf(version.flow) : []) {
      void learnersOf(store).get({ flowId, ...question }, { live: true });
    }
  }
}
