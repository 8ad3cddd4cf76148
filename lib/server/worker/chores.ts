import { indexMessages } from "#core/conversations/message-search.ts";
import { resumeStranded } from "#core/runs/stranded.ts";
import { startPump } from "#platform/base/pump.ts";
import { MINUTE, SECOND } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { whenQuiet } from "#platform/jobs/when-quiet.ts";
import { SERVICES } from "./all-services.ts";
import { portsFor } from "./ports.ts";

const CHORES = [
  { name: "search-index", every: SECOND / 2, run: whenQuiet(10 * SECOND, (store) => indexMessages(store, SECOND)) },
  ...SERVICES.flatMap(({ chores = [] }) => chores),
];

export function startChores(store: Store): () => Promise<void> {
  const pumps = CHORES.map(({ name, every, run }) => startPump(name, () => run(store).then(() => every)));
  const resuming = startPump("stranded", () => resumeStranded(store, portsFor(store)).then(() => MINUTE));
  const subscriptions = ["flows", "mailboxes", "settings", "stranded"].map((topic) =>
    store.subscribe(topic, (key = "model") => (topic !== "settings" || key.startsWith("model")) && resuming.wake()),
  );
  return async () => {
    for (const unsubscribe of subscriptions) unsubscribe();
    await Promise.all([...pumps, resuming].map((pump) => pump.stop()));
  };
}
