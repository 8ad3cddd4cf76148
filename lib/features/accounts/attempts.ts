import { inArray, lt, sql } from "drizzle-orm";
import { overLimit, type SortroomError } from "#platform/base/errors.ts";
import { MINUTE } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { signInAttempts } from "./schema.ts";
import { hashOf } from "./secrets.ts";

const WINDOW = 15 * MINUTE;

export interface Caller {
  /** Where the request surely came from. */
  address: string;
  /** What sets this caller apart from others. Undefined when the address may be a proxy's, which the team shares. */
  own: string | undefined;
}

/**
 * Counts a try at a password or code before it is checked, so that tries sent at once are counted too.
 * Returns how to take the try back once it has succeeded.
 */
export async function countAttempt(
  store: Store,
  account: string,
  caller: Caller | "known",
): Promise<() => Promise<void>> {
  const limits = new Map(Object.entries(limitsOn(account, caller)).map(([name, limit]) => [hashOf(name), limit]));
  const [tightest] = limits.keys();
  const ours = inArray(signInAttempts.key, [...limits.keys()]);
  const now = Date.now();
  // A refusal rolls back, so tries past one limit do not use up the others.
  await store.transaction(async () => {
    await store.db.delete(signInAttempts).where(lt(signInAttempts.expiresAt, now));
    const counts = await store.db
      .insert(signInAttempts)
      .values([...limits.keys()].map((key) => ({ key, count: 1, expiresAt: now + WINDOW })))
      .onConflictDoUpdate({ target: signInAttempts.key, set: { count: sql`${signInAttempts.count} + 1` } })
      .returning();
    const passed = counts.filter(({ key, count }) => count > (limits.get(key) ?? 0));
    if (passed.length > 0) throw tooManyAttempts(Math.max(...passed.map(({ expiresAt }) => expiresAt)) - now);
  }, "attempts");
  return () =>
    store.transaction(async () => {
      const count = sql`case when ${signInAttempts.key} = ${tightest} then 0 else ${signInAttempts.count} - 1 end`;
      await store.db.update(signInAttempts).set({ count }).where(ours);
    }, "attempts");
}

/** The tightest comes first. It is one caller's alone, so a stranger is stopped before he has used up a shared one. */
function limitsOn(account: string, caller: Caller | "known"): Record<string, number> {
  if (caller === "known") return { [`known ${account}`]: 10 };
  const { address, own } = caller;
  return {
    [`pair ${account} ${own ?? address}`]: 10,
    [`address ${account} ${address}`]: 20,
    [`account ${account}`]: 100,
    ...(own && { [`client ${own}`]: 50 }),
  };
}

export function tooManyAttempts(wait = WINDOW): SortroomError {
  const minutes = Math.max(1, Math.ceil(wait / MINUTE));
  return overLimit(
    "too-many-attempts",
    "There have been too many failed tries.",
    `Try again in ${minutes} ${minutes === 1 ? "minute" : "minutes"}.`,
    { values: { minutes, retryAt: Date.now() + wait } },
  );
}
