import { and, eq } from "drizzle-orm";
import { messages } from "#core/conversations/schema.ts";
import type { Mail } from "#engine/mail/mail.ts";
import type { Store } from "#platform/db/store.ts";

export async function storedSource(store: Store, mailboxId: string, { fingerprint }: Mail) {
  const [row] = await store.db
    .select({ source: messages.source })
    .from(messages)
    .where(and(eq(messages.fingerprint, fingerprint), eq(messages.mailboxId, mailboxId)))
    .limit(1);
  return row?.source;
}
