import { mailboxes } from "#core/mailboxes/schema.ts";
import { log } from "#platform/base/log.ts";
import { startPump } from "#platform/base/pump.ts";
import type { Store } from "#platform/db/store.ts";
import { LEASE_RENEWAL, openLeases } from "#platform/jobs/leases.ts";
import { startRecurringWork } from "./recurring.ts";
import { serveMailbox, type Watch } from "./serve-mailbox.ts";

/** The stored name of the lease on recurring work. */
const RECURRING = "chores";

/** Serves each mailbox, and does the recurring work, for as long as this process holds the lease on it. */
export function startLeasedWork(store: Store, watch: Watch): () => Promise<void> {
  const leases = openLeases(store);
  const running = new Map<string, () => Promise<void>>();
  const stopping = new Map<string, Promise<void>>();
  const outdated = new Set<string>();

  /** Stopping can wait on a server, and renewals must not. */
  function stop(name: string) {
    const stopped = running
      .get(name)?.()
      .then(() => leases.release(name))
      .catch((error) => log.warn({ error }, "leased work did not stop cleanly"))
      .finally(() => {
        stopping.delete(name);
        pump.wake();
      });
    running.delete(name);
    if (stopped) stopping.set(name, stopped);
  }

  const pump = startPump("leased-work", async () => {
    for (const name of running.keys()) if (outdated.has(name) || !leases.holds(name)) stop(name);
    outdated.clear();
    const starters = new Map([[RECURRING, () => startRecurringWork(store)]]);
    for (const mailbox of await store.db.select().from(mailboxes)) {
      starters.set(mailbox.id, () => serveMailbox(store, mailbox, watch, () => leases.holds(mailbox.id)));
    }
    await leases.claim([...starters.keys()]);
    for (const name of running.keys()) if (!starters.has(name) || !leases.holds(name)) stop(name);
    for (const [name, start] of starters)
      if (leases.holds(name) && !running.has(name) && !stopping.has(name)) running.set(name, start());
    return LEASE_RENEWAL;
  });
  const subscriptions = [
    store.subscribe("mailboxes", pump.wake),
    store.subscribe("mailbox-settings", (id) => {
      for (const name of id ? [id] : running.keys()) outdated.add(name);
      pump.wake();
    }),
  ];

  return async () => {
    for (const unsubscribe of subscriptions) unsubscribe();
    await pump.stop();
    for (const name of running.keys()) stop(name);
    await Promise.all(stopping.values());
    await leases.release();
  };
}
