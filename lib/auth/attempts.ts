import { inArray, lt, sql } from "drizzle-orm";
import { SortroomError } from "../base/errors.ts";
import { MINUTE } from "../base/time.ts";
import { signInAttempts } from "../db/schema/auth.ts";
import type { Store } from "../db/store.ts";
import { hashOf } from "./secrets.ts";

const WINDOW = 15 * MINUTE;

/**
 * Counts a try at a password or code before it is checked, so that tries sent at once are counted too.
 * The tightest limit is per account and client together, so a stranger's guesses do not lock the owner out.
 * Returns how to take the try back once it has succeeded.
 */
export async function countAttempt(store: Store, account: string, client: string): Promise<() => Promise<void>> {
  const pair = hashOf(`pair ${account} ${client}`);
  const limits = new Map([
    [pair, 10],
    [hashOf(`client ${client}`), 50],
    [hashOf(`account ${account}`), 100],
  ]);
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
      const count = sql`case when ${signInAttempts.key} = ${pair} then 0 else ${signInAttempts.count} - 1 end`;
      await store.db.update(signInAttempts).set({ count }).where(ours);
    }, "attempts");
}

export function tooManyAttempts(wait = WINDOW): SortroomError {
  const minutes = Math.max(1, Math.ceil(wait / MINUTE));
  return new SortroomError("limit", {
    code: "too-many-attempts",
    message: "There have been too many failed tries.",
    remedy: `Try again in ${minutes} ${minutes === 1 ? "minute" : "minutes"}.`,
    values: { minutes },
  });
}
