import { startPump } from "../base/pump.ts";
import { SECOND } from "../base/time.ts";
import type { Store } from "../db/store.ts";
import { indexMessages } from "../runs/message-search.ts";
import { SERVICES } from "./all-services.ts";
import { whenQuiet } from "./when-quiet.ts";

const CHORES = [
  { name: "search-index", every: SECOND / 2, run: whenQuiet(10 * SECOND, (store) => indexMessages(store, SECOND)) },
  ...SERVICES.flatMap(({ chores = [] }) => chores),
];

export function startChores(store: Store): () => Promise<void> {
  const pumps = CHORES.map(({ name, every, run }) => startPump(name, () => run(store).then(() => every)));
  return async () => {
    await Promise.all(pumps.map((pump) => pump.stop()));
  };
}
