import { SECOND } from "#platform/base/time.ts";
import { perStore, type Store } from "#platform/db/store.ts";

const QUIET = SECOND;

/** Makes recurring work step aside while mail is moving, for no longer than `longest`. `work` answers whether it has caught up. */
export function whenQuiet(longest: number, work: (store: Store) => Promise<boolean>) {
  const timesOf = perStore((store) => {
    const times = { busy: Date.now(), caughtUp: Date.now() };
    store.subscribe("inbox", () => {
      times.busy = Date.now();
    });
    return times;
  });
  return async (store: Store): Promise<boolean | undefined> => {
    const times = timesOf(store);
    if (Date.now() - times.busy < QUIET && Date.now() - times.caughtUp < longest) return undefined;
    const caughtUp = await work(store);
    if (caughtUp) times.caughtUp = Date.now();
    return caughtUp;
  };
}
