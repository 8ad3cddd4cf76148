import { and, count, eq, gt, lte, min, ne, type Placeholder, sql, sum } from "drizzle-orm";
import type { Problem } from "#platform/base/errors.ts";
import { DAY, HOUR, MINUTE } from "#platform/base/time.ts";
import { among, prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { type Draft, drafts } from "./schema.ts";

const approvedIn = (mailboxId: string | Placeholder) =>
  and(eq(drafts.status, "approved"), eq(drafts.mailboxId, mailboxId), ne(drafts.kind, "webhook"));
const approvedMail = approvedIn(sql.placeholder("mailboxId"));

const due = prepared((db) =>
  db
    .select()
    .from(drafts)
    .where(and(approvedMail, lte(drafts.sendAt, sql.placeholder("now"))))
    .orderBy(drafts.sendAt)
    .limit(sql.placeholder("most")),
);
const next = prepared((db) =>
  db
    .select({ sendAt: min(drafts.sendAt) })
    .from(drafts)
    .where(approvedMail),
);

export function dueDrafts(store: Store, mailboxId: string, most: number): Promise<Draft[]> {
  return due(store, { mailboxId, most, now: Date.now() });
}

/** When the mailbox's next approved mail may leave. */
export async function nextSendAt(store: Store, mailboxId: string): Promise<number | undefined> {
  return (await next(store, { mailboxId }))[0]?.sendAt ?? undefined;
}

/** Has approved mail wait, with the reason: these drafts, or else all that would leave before then. */
export function postpone(store: Store, mailboxId: string, problem: Problem, until: number, ids?: string[]) {
  return store.transaction(async () => {
    await store.db
      .update(drafts)
      .set({ sendAt: until, problem })
      .where(and(approvedIn(mailboxId), lte(drafts.sendAt, until), ids && among(drafts.id, ids)));
    await store.publish("inbox", mailboxId);
  }, mailboxId);
}

export interface SendingLimits {
  perMinute?: number;
  perHour?: number;
  perDay?: number;
  /** What the limits of an hour and a day count. Mails, unless it is given. */
  counts?: "mails" | "recipients";
}

const LIMIT_REACHED: Problem = {
  code: "send-limit",
  message: "The mailbox has sent as much as it may in an hour or a day.",
  remedy: "This leaves by itself when there is room. The limits are in the mailbox's settings.",
};

const copies = sql`(${drafts.cc} || ${drafts.bcc})`;
/** Each address in Cc and Bcc has one @. */
const recipients = sql`1 + length(${copies}) - length(replace(${copies}, '@', ''))`;

/** The first of the due drafts, as many as the limits allow just now. When the wait will be long, the drafts say so. */
export async function withinLimits(store: Store, mailboxId: string, limits: SendingLimits, due: Draft[]) {
  async function fitting(limit: number | undefined, span: number, byRecipient: boolean): Promise<number> {
    if (limit === undefined) return due.length;
    const [row] = await store.db
      .select({ used: byRecipient ? sum(recipients) : count() })
      .from(drafts)
      .where(and(eq(drafts.mailboxId, mailboxId), gt(drafts.sentAt, Date.now() - span), ne(drafts.kind, "webhook")));
    let used = Number(row?.used ?? 0);
    for (const [at, { cc, bcc }] of due.entries()) {
      const cost = byRecipient ? 1 + cc.length + bcc.length : 1;
      // A mail that is over the limit by itself would otherwise never leave.
      if (used > 0 && used + cost > limit) return at;
      used += cost;
    }
    return due.length;
  }
  const byRecipient = limits.counts === "recipients";
  const room = Math.min(
    await fitting(limits.perHour, HOUR, byRecipient),
    await fitting(limits.perDay, DAY, byRecipient),
  );
  if (room === 0 && due.length > 0) await postpone(store, mailboxId, LIMIT_REACHED, Date.now() + MINUTE);
  return due.slice(0, Math.min(room, await fitting(limits.perMinute, MINUTE, false)));
}
