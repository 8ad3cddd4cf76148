import { and, eq } from "drizzle-orm";
import { isStandIn } from "#core/conversations/forwarded.ts";
import { type Conversation, messages } from "#core/conversations/schema.ts";
import { isKeptFromModels, KEPT_FROM_MODELS, senderRuleFor } from "#core/conversations/sender-rules.ts";
import { localClock } from "#engine/calendar/days.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { oneLine } from "#platform/base/text.ts";
import { columns } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";

export const authorsOf = ({ from, replyTo, forwardedFrom }: Mail) =>
  [from, replyTo, forwardedFrom].flatMap((one) => one?.address ?? []);

async function anyKeptFromModels(store: Store, mailboxId: string, addresses: string[]): Promise<boolean> {
  for (const address of new Set(addresses)) if ((await senderRuleFor(store, mailboxId, address)).noModel) return true;
  return false;
}

export async function requireShowable(store: Store, conversation: Conversation, others: string[] = []): Promise<void> {
  if ((await isKeptFromModels(store, conversation)) || (await anyKeptFromModels(store, conversation.mailboxId, others)))
    throw new SortroomError("forbidden", KEPT_FROM_MODELS);
}

/** The mail between us and the correspondent, oldest first. `withheld` counts that of others who are kept from models. */
export async function showableMails(store: Store, { id, address, mailboxId }: Conversation) {
  const all = await store.db
    .select(columns(messages, "direction", "receivedAt", "mail"))
    .from(messages)
    .where(and(eq(messages.conversationId, id), eq(messages.address, address)))
    .orderBy(messages.receivedAt, messages.id);
  const real = all.filter(({ mail }) => !isStandIn(mail));
  const mails = [];
  for (const one of real) if (!(await anyKeptFromModels(store, mailboxId, authorsOf(one.mail)))) mails.push(one);
  return { mails, withheld: real.length - mails.length };
}

export type ShownMail = Awaited<ReturnType<typeof showableMails>>["mails"][number];

export const bodyOf = ({ newText, text }: Mail) => newText.trim() || text.trim();

export function inWords({ direction, receivedAt, mail }: ShownMail, timeZone: string): string {
  const { day } = localClock(timeZone, receivedAt);
  const files = mail.attachments.map(({ name }) => name).join(", ");
  const head = `${direction === "in" ? "From them" : "From us"}, ${day}, ${mail.from?.name ?? ""}: ${mail.subject}`;
  return [oneLine(head), files && oneLine(`Attachments: ${files}`), bodyOf(mail)].filter(Boolean).join("\n");
}
