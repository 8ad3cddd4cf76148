import { replyBounced } from "#core/conversations/bounces.ts";
import { outcomeChanged } from "#core/conversations/outcome-changed.ts";
import type { WorkerHooks } from "#core/operations/hooks.ts";
import { MINUTE, SECOND } from "#platform/base/time.ts";
import { whenQuiet } from "#platform/jobs/when-quiet.ts";
import { recountSoon } from "./recount.ts";
import { rollUp } from "./roll-up.ts";

export const reportsHooks: WorkerHooks = {
  jobs: (store) => [
    replyBounced.handledBy(({ conversationId }) => recountSoon(store, conversationId)),
    outcomeChanged.handledBy(({ conversationIds }) => recountSoon(store, conversationIds)),
  ],
  recurring: [{ name: "roll-up", every: 2 * SECOND, run: whenQuiet(MINUTE, (store) => rollUp(store, SECOND)) }],
  onDecision: (store, draft) => recountSoon(store, draft.conversationId),
};
