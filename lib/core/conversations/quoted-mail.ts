import { or, sql } from "drizzle-orm";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { isAmong } from "#engine/mail/address.ts";
import { compareQuote } from "#engine/mail/compare-quote.ts";
import { among, columns, prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { type Message, messages } from "./schema.ts";

type Stored = Pick<Message, "mailboxId" | "conversationId" | "direction" | "receivedAt" | "mail">;

const threadMail = prepared((db) =>
  db
    .select(columns(messages, "mailboxId", "conversationId", "direction", "receivedAt", "mail"))
    .from(messages)
    .where(
      or(
        among(messages.conversationId, sql.placeholder("conversations")),
        among(messages.messageId, sql.placeholder("references")),
      ),
    ),
);

/** Compares what each filed mail quotes with the earlier mail of its thread, and changes the rows in place. */
export async function compareQuotes(store: Store, mailbox: Mailbox, rows: Message[]): Promise<void> {
  const quoting = rows
    .filter(({ mail }) => mail.doubtful || mail.references.length > 0)
    .sort((one, other) => one.receivedAt - other.receivedAt);
  if (quoting.length === 0) return;
  const stored = await threadMail(store, {
    conversations: JSON.stringify(quoting.map(({ conversationId }) => conversationId)),
    references: JSON.stringify(quoting.flatMap(({ mail }) => mail.references)),
  });
  const all: Stored[] = [...stored.filter(({ mailboxId }) => mailboxId === mailbox.id), ...rows];
  const byConversation = Map.groupBy(all, ({ conversationId }) => conversationId);
  const byMessageId = Map.groupBy(all, ({ mail }) => mail.messageId);
  for (const row of quoting) {
    const referred = row.mail.references.flatMap((reference) => byMessageId.get(reference) ?? []);
    const thread = new Set([
      ...(byConversation.get(row.conversationId) ?? []),
      ...referred.filter((other) => wasSeenBy(row.address, other)),
    ]);
    const earlier = [...thread]
      .filter((other) => cameBefore(other, row))
      .sort((one, other) => one.receivedAt - other.receivedAt)
      // Our own sends are stored without the signature that went with them.
      .map(({ direction, mail }) => (direction === "out" ? { signature: mailbox.settings.signature, ...mail } : mail));
    row.mail = compareQuote(row.mail, earlier);
  }
}

/** Outside their own conversation, a sender's words are compared only with mail that went to them too. */
function wasSeenBy(address: string, { mail }: Stored): boolean {
  const recipients = [...mail.to, ...mail.cc].map((recipient) => recipient.address);
  return isAmong(address, recipients);
}

/** A later mail, which an import may have stored first, would make the words that it quotes from this one look old. */
function cameBefore(other: Stored, row: Message): boolean {
  const { messageId, references } = other.mail;
  if (other === row || (row.messageId && [messageId, ...references].includes(row.messageId))) return false;
  // The times of our sends and of arrivals come from two clocks, but live mail comes after all that we have sent.
  if (!row.history && other.direction === "out") return true;
  return other.receivedAt <= row.receivedAt || row.mail.references.includes(messageId ?? "");
}
