import { eq } from "drizzle-orm";
import { SECOND } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { signInAttempts } from "./schema.ts";
import { hashOf } from "./secrets.ts";

/** An authenticator's code is accepted in its own half minute, and in the one before and after. */
const CODE_LIFE = 90 * SECOND;

/**
 * Takes a code out of use before it is checked, so that only one of two tries sent at once can pass.
 * Whose it is becomes known only in the check, so it is taken for all accounts; they share one code in a million.
 * Returns how to put it back if the check fails, or undefined if it is taken. `countAttempt` clears expired ones.
 */
export async function takeCode(store: Store, code: string): Promise<(() => Promise<void>) | undefined> {
  const key = hashOf(`code ${code}`);
  const taken = await store.db
    .insert(signInAttempts)
    .values({ key, count: 1, expiresAt: Date.now() + CODE_LIFE })
    .onConflictDoNothing()
    .returning();
  if (taken.length === 0) return undefined;
  return async () => {
    await store.db.delete(signInAttempts).where(eq(signInAttempts.key, key));
  };
}
