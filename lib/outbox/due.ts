import { and, count, eq, gt, lte, min, ne, sql } from "drizzle-orm";
import { DAY, MINUTE } from "../base/time.ts";
import { prepared } from "../db/query.ts";
import { type Draft, drafts } from "../db/schema/drafts.ts";
import type { Store } from "../db/store.ts";
import type { SmtpAccount } from "./smtp.ts";

const approvedMail = and(
  eq(drafts.status, "approved"),
  eq(drafts.mailboxId, sql.placeholder("mailboxId")),
  ne(drafts.kind, "webhook"),
);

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

/** How many more mails the provider's rate allows just now. */
export async function allowance(store: Store, mailboxId: string, { perMinute, perDay }: SmtpAccount): Promise<number> {
  const left = async (limit: number | undefined, span: number) => {
    if (limit === undefined) return Number.POSITIVE_INFINITY;
    const [row] = await store.db
      .select({ sent: count() })
      .from(drafts)
      .where(and(eq(drafts.mailboxId, mailboxId), gt(drafts.sentAt, Date.now() - span), ne(drafts.kind, "webhook")));
    return limit - (row?.sent ?? 0);
  };
  return Math.min(await left(perMinute, MINUTE), await left(perDay, DAY));
}
