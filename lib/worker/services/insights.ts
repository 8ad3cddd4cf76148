import { SECOND } from "../../base/time.ts";
import { recountSoon } from "../../db/recount.ts";
import { perStore, type Store } from "../../db/store.ts";
import { earnedSending } from "../../insights/earned/port.ts";
import { reviewDecision, reviewPromotions } from "../../insights/earned/review.ts";
import { searchDueMailboxes } from "../../insights/proposals/schedule.ts";
import { rollUp } from "../../insights/reports/roll-up.ts";
import type { Service } from "../service.ts";

/** Counting and searching step aside while mail is moving, but no longer than `LONGEST_DELAY`. */
const QUIET = 2 * SECOND;
const LONGEST_DELAY = 60 * SECOND;

export const insightsService: Service = {
  ports: (store, scope) => ({ earnedSending: earnedSending(store, scope) }),

  async onDecision(store, draft) {
    await recountSoon(store, draft.conversationId);
    await reviewDecision(store, draft);
  },

  chores: [
    { name: "review-promotions", every: 10 * SECOND, run: reviewPromotions },
    { name: "roll-up", every: 2 * SECOND, run: whenQuiet((store) => rollUp(store, SECOND)) },
    { name: "find-proposals", every: 5 * SECOND, run: whenQuiet(searchDueMailboxes) },
  ],
};

/** `work` answers whether it has caught up. */
function whenQuiet(work: (store: Store) => Promise<boolean>) {
  const timesOf = perStore((store) => {
    const times = { busy: Date.now(), caughtUp: Date.now() };
    store.subscribe("inbox", () => {
      times.busy = Date.now();
    });
    return times;
  });
  return async (store: Store) => {
    const times = timesOf(store);
    if (Date.now() - times.busy < QUIET && Date.now() - times.caughtUp < LONGEST_DELAY) return;
    if (await work(store)) times.caughtUp = Date.now();
  };
}
