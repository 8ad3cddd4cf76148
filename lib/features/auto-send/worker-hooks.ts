import type { WorkerHooks } from "#core/operations/hooks.ts";
import { SECOND } from "#platform/base/time.ts";
import { earnedSending } from "./port.ts";
import { reviewDecision, reviewPromotions } from "./review.ts";

export const autoSendHooks: WorkerHooks = {
  ports: (store, scope) => ({ earnedSending: earnedSending(store, scope) }),
  recurring: [{ name: "review-promotions", every: 10 * SECOND, run: reviewPromotions }],
  onDecision: reviewDecision,
};
