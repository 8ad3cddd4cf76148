import { eq, sql } from "drizzle-orm";
import { mailboxes, type SendOutage } from "#core/mailboxes/schema.ts";
import { isSortroomError, type Problem } from "#platform/base/errors.ts";
import { log } from "#platform/base/log.ts";
import { MINUTE, SECOND } from "#platform/base/time.ts";
import { prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { postpone } from "./due.ts";
import type { Attempt } from "./outcomes.ts";
import { isSpentQuota } from "./quota.ts";
import { isAccountRefused } from "./smtp-problems.ts";

const QUOTA_WAIT = { first: 10 * SECOND, longest: 30 * MINUTE };
/** Providers lock an account that keeps trying a wrong password. */
const RECHECK = { first: 2 * SECOND, longest: 10 * MINUTE };
const CHECK_WHEN_WELL = 15 * MINUTE;

const stored = prepared((db) =>
  db
    .select({ outage: mailboxes.sendOutage })
    .from(mailboxes)
    .where(eq(mailboxes.id, sql.placeholder("mailboxId"))),
);

/** Keeps the record of whether a mailbox can send at all. */
export function trackOutage(store: Store, mailboxId: string) {
  let checkAt = 0;

  async function current(): Promise<SendOutage | null> {
    return (await stored(store, { mailboxId }))[0]?.outage ?? null;
  }

  async function record(sendOutage: SendOutage | null) {
    await store.db.update(mailboxes).set({ sendOutage }).where(eq(mailboxes.id, mailboxId));
    await store.publish("mailboxes", mailboxId);
  }

  async function worked() {
    checkAt = performance.now() + CHECK_WHEN_WELL;
    if (await current()) await record(null);
  }

  /** A spent quota puts off all mail, and the `refused` longest, lest one that the server always refuses stay in front. */
  async function failed(problem: Problem, refused: string[] = []) {
    const earlier = await current();
    const since = earlier?.since ?? Date.now();
    // Waiting for as long as the outage has lasted doubles the wait each time.
    const delay = ({ first, longest }: typeof RECHECK) => Math.min(longest, Math.max(first, Date.now() - since));
    checkAt = performance.now() + delay(RECHECK);
    if (!earlier) log.warn({ mailbox: mailboxId, code: problem.code }, "mailbox cannot send");
    const waitUntil = isSpentQuota(problem) ? Date.now() + delay(QUOTA_WAIT) : undefined;
    await record({ problem, since, waitUntil });
    if (!waitUntil) return;
    await postpone(store, mailboxId, problem, waitUntil + 1, refused);
    await postpone(store, mailboxId, problem, waitUntil);
  }

  /** From the last sends of a batch, which a refusal ends. */
  async function learnFrom(attempts: Attempt[]) {
    const refused = attempts.filter(({ outcome: { problem } }) => isSpentQuota(problem) || isAccountRefused(problem));
    const problem = refused[0]?.outcome.problem;
    const ids = refused.map(({ draft }) => draft.id);
    if (problem) await failed(problem, ids);
    else if (attempts.length > 0) await worked();
  }

  /** For a step on the way to the server, whose failure is that of all mail. */
  async function noting<Result>(step: Promise<Result>): Promise<Result> {
    return step.catch(async (error) => {
      if (isSortroomError(error)) await failed(error.problem);
      throw error;
    });
  }

  /** Signs in when that is due, so that the state is true while no mail leaves. Returns the time until the next. */
  async function check(signIn: () => Promise<void>): Promise<number> {
    const { problem, waitUntil = 0 } = (await current()) ?? {};
    // Only a mail can tell whether a quota is back, and one that waits is about to.
    if (isAccountRefused(problem) || Date.now() < waitUntil + MINUTE) return MINUTE;
    if (performance.now() >= checkAt) {
      await signIn().then(worked, (error) => (isSortroomError(error) ? failed(error.problem) : Promise.reject(error)));
    }
    return checkAt - performance.now();
  }

  return { current, learnFrom, noting, check };
}
