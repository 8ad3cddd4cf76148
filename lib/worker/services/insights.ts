import { MINUTE, SECOND } from "../../base/time.ts";
import { recountSoon } from "../../db/recount.ts";
import { earnedSending } from "../../insights/earned/port.ts";
import { reviewDecision, reviewPromotions } from "../../insights/earned/review.ts";
import { searchDueMailboxes } from "../../insights/proposals/schedule.ts";
import { rollUp } from "../../insights/reports/roll-up.ts";
import type { Service } from "../service.ts";
import { whenQuiet } from "../when-quiet.ts";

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
