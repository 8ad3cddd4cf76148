import type { Service } from "#core/operations/service.ts";
import { earnedSending } from "#features/auto-send/port.ts";
import { reviewDecision, reviewPromotions } from "#features/auto-send/review.ts";
import { searchDueMailboxes } from "#features/proposals/schedule.ts";
import { recountSoon } from "#features/reports/recount.ts";
import { rollUp } from "#features/reports/roll-up.ts";
import { MINUTE, SECOND } from "#platform/base/time.ts";
import { whenQuiet } from "#platform/jobs/when-quiet.ts";

export const insightsService: Service = {
  ports: (store, scope) => ({ earnedSending: earnedSending(store, scope) }),

  async onDecision(store, draft) {
    await recountSoon(store, draft.conversationId);
    await reviewDecision(store, draft);
  },

  chores: [
    { name: "review-promotions", every: 10 * SECOND, run: reviewPromotions },
    { name: "roll-up", every: 2 * SECOND, run: whenQuiet(MINUTE, (store) => rollUp(store, SECOND)) },
    { name: "find-proposals", every: 5 * SECOND, run: whenQuiet(MINUTE, searchDueMailboxes) },
  ],
};
