import type { Service } from "#core/operations/service.ts";
import { SECOND } from "#platform/base/time.ts";
import { earnedSending } from "./port.ts";
import { reviewDecision, reviewPromotions } from "./review.ts";

export const autoSendService: Service = {
  ports: (store, scope) => ({ earnedSending: earnedSending(store, scope) }),
  recurring: [{ name: "review-promotions", every: 10 * SECOND, run: reviewPromotions }],
  onDecision: reviewDecision,
};
