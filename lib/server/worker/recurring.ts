import { resumeStranded } from "#core/runs/stranded.ts";
import { startPump } from "#platform/base/pump.ts";
import { MINUTE } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { HOOKS } from "./hooks.ts";
import { portsFor } from "./ports.ts";

export function startRecurringWork(store: Store): () => Promise<void> {
  const work = HOOKS.flatMap(({ recurring = [] }) => recurring);
  const stops = work.map(({ name, every, whileBehind = every, interruptible, run }) => {
    const { stop } = startPump(name, () => run(store).then((caughtUp) => (caughtUp === false ? whileBehind : every)));
    return interruptible ? () => void stop() : stop;
  });
  const resuming = startPump("stranded", () => resumeStranded(store, portsFor(store)).then(() => MINUTE));
  const subscriptions = ["flows", "mailboxes", "settings", "stranded"].map((topic) =>
    store.subscribe(topic, (key = "model") => (topic !== "settings" || key.startsWith("model")) && resuming.wake()),
  );
  return async () => {
    for (const unsubscribe of subscriptions) unsubscribe();
    await Promise.all([...stops, resuming.stop].map((stop) => stop()));
  };
}
