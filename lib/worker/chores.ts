import { startPump } from "../base/pump.ts";
import { SECOND } from "../base/time.ts";
import type { Store } from "../db/store.ts";
import { indexMessages } from "../runs/message-search.ts";
import { SERVICES } from "./all-services.ts";

/** Indexing steps aside while mail is moving, but no longer than `LONGEST_DELAY`. */
const QUIET = SECOND;
const LONGEST_DELAY = 10 * SECOND;

export function startChores(store: Store): () => Promise<void> {
  let busyAt = 0;
  let caughtUpAt = Date.now();
  const unsubscribe = store.subscribe("inbox", () => {
    busyAt = Date.now();
  });
  const pumps = [
    startPump("search index", async () => {
      if (Date.now() - busyAt < QUIET && Date.now() - caughtUpAt < LONGEST_DELAY) return QUIET;
      if (await indexMessages(store)) return 0;
      caughtUpAt = Date.now();
      return QUIET;
    }),
    ...SERVICES.flatMap(({ chores = [] }) => chores).map(({ name, every, run }) =>
      startPump(name, () => run(store).then(() => every)),
    ),
  ];
  return async () => {
    unsubscribe();
    await Promise.all(pumps.map((pump) => pump.stop()));
  };
}
