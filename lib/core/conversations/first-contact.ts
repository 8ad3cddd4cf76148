import { and, eq, lte, sql } from "drizzle-orm";
import type { RunScope } from "#core/runs/scope.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { among, prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { messages } from "./schema.ts";

const otherMail = prepared((db) =>
  db
    .select({ id: messages.id })
    .from(messages)
    .where(
      and(
        eq(messages.address, sql.placeholder("address")),
        eq(messages.mailboxId, sql.placeholder("mailboxId")),
        lte(messages.receivedAt, sql.placeholder("time")),
        sql`not (${among(messages.fingerprint, sql.placeholder("fingerprints"))})`,
      ),
    )
    .limit(1),
);

export async function wroteBefore(store: Store, { address, mailbox }: RunScope, mails: Mail[], time: number) {
  const fingerprints = JSON.stringify(mails.map(({ fingerprint }) => fingerprint));
  return (await otherMail(store, { address, mailboxId: mailbox.id, time, fingerprints })).length > 0;
}
