import { and, desc, not, notInArray, sql } from "drizzle-orm";
import { z } from "zod";
import { messages } from "#core/conversations/schema.ts";
import { IS_REAL } from "#core/mailboxes/real-mailboxes.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { log } from "#platform/base/log.ts";
import { DAY, MINUTE } from "#platform/base/time.ts";
import { defineSetting } from "#platform/db/settings.ts";
import { perStore, type Store } from "#platform/db/store.ts";
import { backupState } from "./backups.ts";
import { dropFutureMarks, pullBackFutureTimes } from "./future-times.ts";

const RECORDED_EVERY = 10 * MINUTE;
/** More than the clocks of two machines differ by. */
const DRIFT = 5 * MINUTE;

/** What the clock last said, what time had certainly come by then, and whether a mail server has ever agreed. */
const clock = defineSetting(
  "clock",
  z.object({ said: z.number(), certain: z.number(), confirmed: z.boolean() }).optional(),
);
const recorded = perStore(() => ({ at: performance.now() }));

/**
 * Returns a time that has certainly come. It grows as this process runs, and with the time that the mail server gives
 * new mail, but not with a leap of the machine's clock. When that clock has gone back, the times that were stored
 * meanwhile are mended, so that nothing waits for them.
 */
export async function checkClock(store: Store): Promise<number> {
  const now = Date.now();
  const [stored, mailAt] = [await clock.get(store), await newestMailAt(store)];
  const last = stored ?? (await withoutRecord(store, now));
  const certain = Math.max(last.certain + Math.round(performance.now() - recorded(store).at), mailAt);
  const confirmed = last.confirmed || Math.abs(certain - mailAt) < DAY;
  const wentBack = now < last.said - DRIFT;
  if (!stored || wentBack || now > last.said + RECORDED_EVERY) {
    await store.transaction(async () => {
      if (wentBack) {
        log.warn({ minutes: Math.round((last.said - now) / MINUTE) }, "the clock has gone back");
        await dropFutureMarks(store, now + DRIFT);
        // It may be now that the clock is wrong, and then what was stored until `certain` is right.
        await pullBackFutureTimes(store, confirmed ? Math.max(now, certain) : now, RECORDED_EVERY + DRIFT);
      }
      await clock.set(store, { said: now, certain: Math.min(certain, now), confirmed });
    }, "clock");
    recorded(store).at = performance.now();
  }
  return Math.min(certain, now);
}

/** Data of format 1 has no record of the clock, but the last backup's time tells what it said. */
async function withoutRecord(store: Store, now: number) {
  const said = (await backupState.get(store)).lastAt || now;
  return { said, certain: Math.min(said, now), confirmed: false };
}

async function newestMailAt(store: Store): Promise<number> {
  const samples = store.db.select({ id: mailboxes.id }).from(mailboxes).where(not(IS_REAL));
  const [newest] = await store.db
    .select({ at: messages.receivedAt })
    .from(messages)
    // A literal, so that the partial index applies.
    .where(and(sql`direction = 'in'`, notInArray(messages.mailboxId, samples)))
    .orderBy(desc(messages.receivedAt))
    .limit(1);
  return newest?.at ?? 0;
}
