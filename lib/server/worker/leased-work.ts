import { and } from "drizzle-orm";
import { NOT_REMOVED } from "#core/mailboxes/real-mailboxes.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { log } from "#platform/base/log.ts";
import { startPump } from "#platform/base/pump.ts";
import { MINUTE } from "#platform/base/time.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { LEASE_RENEWAL, openLeases } from "#platform/jobs/leases.ts";
import { startRecurringWork } from "./recurring.ts";
import { serveMailbox, type Watch } from "./serve-mailbox.ts";

/** The stored name of the lease on recurring work. */
const RECURRING = "chores";
/** Notices tell of every mailbox that comes or goes. This covers one that was lost. */
const LIST_AGAIN = 5 * MINUTE;

/** Serves each mailbox, and does the recurring work, for as long as this process holds the lease on it. */
export function startLeasedWork(store: Store, watch: Watch): () => Promise<void> {
  const leases = openLeases(store);
  const running = new Map<string, () => Promise<void>>();
  const stopping = new Map<string, Promise<void>>();
  const outdated = new Set<string>();
  let known = new Set<string>();
  /** The mailboxes that notices have named since the last pass. */
  const noticed = new Set<string>();
  let listAt = 0;
  let claimAt = 0;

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

  /** Returns whether the leases want another look. */
  async function updateKnown(): Promise<boolean> {
    const all = performance.now() >= listAt;
    if (!all && noticed.size === 0) return false;
    const asked = all ? known : new Set(noticed);
    noticed.clear();
    if (all) listAt = performance.now() + LIST_AGAIN;
    const rows = await store.db
      .select({ id: mailboxes.id })
      .from(mailboxes)
      .where(and(NOT_REMOVED, all ? undefined : among(mailboxes.id, [...asked])));
    const before = known;
    known = known.difference(asked).union(new Set(rows.map(({ id }) => id)));
    return all || known.symmetricDifference(before).size > 0;
  }

  async function pass(): Promise<number> {
    for (const name of running.keys()) if (outdated.has(name) || !leases.holds(name)) stop(name);
    outdated.clear();
    if ((await updateKnown()) || performance.now() >= claimAt) {
      await leases.claim([RECURRING, ...known]);
      claimAt = performance.now() + LEASE_RENEWAL;
    }
    for (const name of running.keys()) if (!(name === RECURRING || known.has(name)) || !leases.holds(name)) stop(name);
    const isDue = (name: string) => leases.holds(name) && !running.has(name) && !stopping.has(name);
    if (isDue(RECURRING)) running.set(RECURRING, startRecurringWork(store));
    const due = [...known].filter(isDue);
    for (const mailbox of due.length > 0
      ? await store.db.select().from(mailboxes).where(among(mailboxes.id, due))
      : []) {
      const inCharge = () => leases.holds(mailbox.id);
      if (inCharge()) running.set(mailbox.id, serveMailbox(store, mailbox, watch, inCharge));
    }
    return claimAt - performance.now();
  }

  const pump = startPump("leased-work", () =>
    pass().catch((error) => {
      // The notices that it had taken are gone.
      listAt = 0;
      throw error;
    }),
  );
  const subscriptions = [
    store.subscribe("mailboxes", (id) => {
      if (id) noticed.add(id);
      else listAt = 0;
      pump.wake();
    }),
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
