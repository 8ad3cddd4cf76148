import { eq, lt, or, sql } from "drizzle-orm";
import { SECOND } from "../base/time.ts";
import { dialect } from "./dialect.ts";
import { leases } from "./schema/system.ts";
import type { Store } from "./store.ts";

export const LEASE_RENEWAL = 5 * SECOND;
const LEASE_TERM = 20 * SECOND;
/** A holder stops this long before others may take over, which absorbs clock drift between machines. */
const MARGIN = 5 * SECOND;

/** A process that died need not be waited out: its connection closed with it. */
const holderIsGone = sql`not exists (select 1 from pg_stat_activity where application_name = ${leases.holder})`;

export interface Leases {
  /** Renews the leases held and takes those that are free. Call it every `LEASE_RENEWAL`. */
  claim(names: string[]): Promise<void>;
  /** False as soon as the term has run out, so a process that was frozen knows before it acts. */
  holds(name: string): boolean;
  release(): Promise<void>;
}

/** Gives each named duty to one process at a time. */
export function openLeases(store: Store): Leases {
  // The folder lock already makes this the only process.
  if (dialect === "sqlite") return { claim: async () => {}, holds: () => true, release: async () => {} };
  let holder = "";
  let held = new Set<string>();
  let safeUntil = 0;
  return {
    async claim(names) {
      const session = store.driver.session();
      if (!session) return;
      if (session !== holder) held.clear();
      holder = session;
      const now = Date.now();
      const expiresAt = now + LEASE_TERM;
      const rows = await store.db
        .insert(leases)
        .values(names.toSorted().map((name) => ({ name, holder, expiresAt })))
        .onConflictDoUpdate({
          target: leases.name,
          set: { holder, expiresAt },
          setWhere: or(eq(leases.holder, holder), lt(leases.expiresAt, now), holderIsGone),
        })
        .returning({ name: leases.name });
      held = new Set(rows.map(({ name }) => name));
      safeUntil = expiresAt - MARGIN;
    },
    holds: (name) => held.has(name) && Date.now() < safeUntil && holder === store.driver.session(),
    async release() {
      held.clear();
      await store.db.delete(leases).where(eq(leases.holder, holder));
      await store.publish("mailboxes");
    },
  };
}
