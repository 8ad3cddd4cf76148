import { and, count, eq, gt, or, sql } from "drizzle-orm";
import { conversations } from "#core/conversations/schema.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { MOST_PAID_MAILS_PER_SENDER } from "#engine/flow/paid-work.ts";
import type { RunState } from "#engine/flow/run-state.ts";
import { DAY, MINUTE } from "#platform/base/time.ts";
import { among, prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { runs } from "./schema.ts";

const paidRuns = prepared((db) =>
  db
    .select({ address: conversations.address, runs: count() })
    .from(conversations)
    .innerJoin(runs, eq(runs.conversationId, conversations.id))
    .where(
      and(
        among(conversations.address, sql.placeholder("addresses")),
        eq(runs.mailboxId, sql.placeholder("mailboxId")),
        gt(runs.createdAt, sql.placeholder("since")),
        or(gt(runs.modelCalls, 0), eq(runs.status, "working")),
      ),
    )
    .groupBy(conversations.address),
);

/** Notes in each run that is about to begin slow work how much of it that sender has had today. */
export async function countPaidBefore(
  store: Store,
  { id: mailboxId, settings }: Mailbox,
  starting: { address: string; state: RunState }[],
): Promise<void> {
  // A form that names no customer speaks for all of them.
  const counted = starting.filter(({ address }) => !settings.forms.includes(address));
  if (counted.length === 0) return;
  const addresses = JSON.stringify(counted.map(({ address }) => address));
  const stored = await paidRuns(store, { addresses, mailboxId, since: Date.now() - DAY });
  const paid = new Map(stored.map((row) => [row.address, row.runs]));
  for (const { address, state } of counted) {
    state.paidBefore = paid.get(address) ?? 0;
    paid.set(address, state.paidBefore + 1);
  }
}

/** Jobs are taken in the order of their time, so a head start puts each sender's first mail before anybody's second. */
export function placeInQueue({ paidBefore = 0, byPerson }: RunState): number {
  return Date.now() - Math.max(0, MOST_PAID_MAILS_PER_SENDER - (byPerson ? 0 : paidBefore)) * MINUTE;
}
