import { and, count, countDistinct, eq, gte, lt, not, or, sql } from "drizzle-orm";
import { SECOND } from "#platform/base/time.ts";
import { dialect } from "#platform/db/dialect.ts";
import { among } from "#platform/db/query.ts";
import { leases } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";

export const LEASE_RENEWAL = 5 * SECOND;
const LEASE_TERM = 20 * SECOND;
/** A holder stops this long before others may take over, which absorbs clock drift between machines. */
const MARGIN = 5 * SECOND;

/** A process that died need not be waited out: its connection closed with it. */
const holderIsGone = sql`not exists (select 1 from pg_stat_activity where application_name = ${leases.holder})`;
const isLive = (now: number) => and(gte(leases.expiresAt, now), not(holderIsGone));

export interface Leases {
  /** Renews and takes leases, up to this process's fair share of them. Call it every `LEASE_RENEWAL`. */
  claim(names: string[]): Promise<void>;
  /** False as soon as the term has run out, so a process that was frozen knows before it acts. */
  holds(name: string): boolean;
  /** Frees a lease that is no longer held, once its work has stopped; with no name, frees them all. */
  release(name?: string): Promise<void>;
}

/** Gives each named lease to one process at a time, and spreads them over the processes. */
export function openLeases(store: Store): Leases {
  // The folder lock already makes this the only process.
  if (dialect === "sqlite") return { claim: async () => {}, holds: () => true, release: async () => {} };
  let holder = "";
  let held = new Set<string>();
  let safeUntil = 0;

  /** Each process also holds a lease named after itself, by which the others count it. */
  async function fairShare(names: string[], now: number): Promise<string[]> {
    const current = await store.db.select().from(leases).where(isLive(now));
    const holders = new Map(current.map((lease) => [lease.name, lease.holder]));
    const kept = names.filter((name) => held.has(name) && holders.get(name) === holder);
    const free = names.filter((name) => !holders.has(name) || (holders.get(name) === holder && !held.has(name)));
    return [...kept, ...free].slice(0, Math.ceil(names.length / new Set([holder, ...holders.values()]).size));
  }

  /** Renews what this process holds, and says whether that is all there is to do. Of the others it reads two numbers. */
  async function renew(names: string[], now: number): Promise<boolean> {
    const own = [holder, ...names.filter((name) => held.has(name))];
    const renewed = await store.db
      .update(leases)
      .set({ expiresAt: now + LEASE_TERM })
      .where(and(eq(leases.holder, holder), among(leases.name, own)))
      .returning({ name: leases.name });
    if (renewed.length !== held.size) return false;
    const [{ live = 0, processes = 1 } = {}] = await store.db
      .select({ live: count(), processes: countDistinct(leases.holder) })
      .from(leases)
      .where(isLive(now));
    const [mine, share] = [own.length - 1, Math.ceil(names.length / processes)];
    return mine === share || (mine < share && live - processes === names.length);
  }

  async function rebalance(names: string[], now: number): Promise<void> {
    const expiresAt = now + LEASE_TERM;
    await store.db.delete(leases).where(lt(leases.expiresAt, now - LEASE_TERM));
    const rows = await store.db
      .insert(leases)
      .values([holder, ...(await fairShare(names, now))].sort().map((name) => ({ name, holder, expiresAt })))
      .onConflictDoUpdate({
        target: leases.name,
        set: { holder, expiresAt },
        setWhere: or(eq(leases.holder, holder), lt(leases.expiresAt, now), holderIsGone),
      })
      .returning({ name: leases.name });
    held = new Set(rows.map(({ name }) => name));
  }

  return {
    async claim(names) {
      const session = store.driver.session();
      if (!session) return;
      if (session !== holder) held.clear();
      holder = session;
      const now = Date.now();
      // After a lapse others may be taking over, and only `rebalance` locks the rows in the same order as they do.
      const isRenewed = held.size > 0 && now < safeUntil && (await renew(names, now));
      if (!isRenewed) await rebalance(names, now);
      safeUntil = now + LEASE_TERM - MARGIN;
    },
    holds: (name) => held.has(name) && Date.now() < safeUntil && holder === store.driver.session(),
    async release(name) {
      if (name && held.has(name)) return;
      if (!name) held.clear();
      await store.db.delete(leases).where(and(eq(leases.holder, holder), name ? eq(leases.name, name) : undefined));
      await store.publish("mailboxes");
    },
  };
}
