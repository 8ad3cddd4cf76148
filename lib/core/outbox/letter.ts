import { eq } from "drizzle-orm";
import { messageSource, messages } from "#core/conversations/schema.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { composeMail, newMessageId } from "#engine/mail/compose.ts";
import { languageOf } from "#engine/mail/language.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { signatureToAdd } from "#engine/mail/own-signature.ts";
import { missing, notFound } from "#platform/base/errors.ts";
import { among } from "#platform/db/query.ts";
import { files } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { isForwardByHand, recipientsOf } from "./envelope.ts";
import type { Draft } from "./schema.ts";

/** Carries the draft's id, by which we know our mail again when a provider has replaced its Message-ID. */
export const DRAFT_HEADER = "x-sortroom-id";

/** A draft as it goes on the wire, and as the thread will show it. */
export interface Letter {
  from: string;
  recipients: string[];
  source: Buffer;
  mail: Mail;
}

/** Only a mail that begins its conversation has nothing `answered`. */
export async function writeLetter(
  store: Store,
  mailbox: Mailbox,
  draft: Draft,
  answered?: Mail,
  date = Date.now(),
): Promise<Letter> {
  if (!answered && draft.answers) throw notFound("mail");
  const isReply = draft.kind === "reply";
  const from = { name: mailbox.settings.senderName, address: senderAddress(mailbox, answered) };
  const asker = isReply && answered?.replyTo?.address === draft.to ? answered.replyTo : undefined;
  // An automatic reply must not carry a stranger's words, even as a display name.
  const to = [{ name: asker && !draft.automatic ? asker.name : "", address: draft.to }];
  const nameless = (address: string) => ({ name: "", address });
  const attachments = [
    ...(await uploads(store, draft.attachments)),
    ...(isReply || isForwardByHand(draft) ? [] : await attachmentsOf(store, draft.answers)),
  ];
  const quote = draft.automatic && isReply ? undefined : answered;
  const signature = signatureToAdd(draft.text, draft.signature ?? mailbox.settings.signature);
  const common = {
    from,
    to,
    cc: draft.cc.map(nameless),
    subject: draft.subject,
    text: draft.text,
    // The same on every attempt, so that a recipient's server can drop a mail that a person sent again.
    messageId: newMessageId(from.address, draft.id),
    date,
  };
  const source = await composeMail({
    ...common,
    formatted: draft.formatted,
    answering: isReply ? answered : undefined,
    quote,
    forwarded: isReply ? undefined : answered,
    language: (quote && languageOf(draft.text || quote.newText)) ?? undefined,
    timeZone: mailbox.settings.timeZone,
    signature,
    autoSubmitted: draft.automatic ? (isReply ? "auto-replied" : "auto-generated") : undefined,
    attachments,
    headers: { "X-Sortroom-Id": draft.id },
  });
  const mail: Mail = {
    ...common,
    ...(draft.bcc.length > 0 && { bcc: draft.bcc.map(nameless) }),
    ...(!asker && { unasked: true }),
    fingerprint: sentFingerprint(draft.id),
    references: answered?.messageId ? [answered.messageId] : [],
    replyTo: from,
    newText: draft.text,
    ...(signature && { signature }),
    hasHtml: draft.formatted !== null,
    attachments: attachments.map(({ name, type, bytes }) => ({ name, type, size: bytes.length })),
    headers: [],
    automated: "own",
    bounce: null,
    dmarc: "unknown",
  };
  return { from: from.address, recipients: recipientsOf(draft), source, mail };
}

/** Ties the stored copy of a sent mail to its draft. */
export function sentFingerprint(draftId: string): string {
  return `draft:${draftId}`;
}

/** A reply comes from the address that was written to. */
export function senderAddress({ address, settings }: Mailbox, mail?: Pick<Mail, "to" | "cc">): string {
  return (
    [...(mail?.to ?? []), ...(mail?.cc ?? [])].find(
      (recipient) => recipient.address === address || settings.aliases.includes(recipient.address),
    )?.address ?? address
  );
}

async function uploads(store: Store, ids: string[]) {
  if (ids.length === 0) return [];
  const found = await store.db
    .select({ id: files.id, name: files.name, type: files.type, bytes: files.content })
    .from(files)
    .where(among(files.id, ids));
  if (found.length === new Set(ids).size) return found.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
  throw missing("attachment-gone", "An attachment of this reply no longer exists.", "Attach it again, or remove it.");
}

/** Those of a stored mail, which its forward carries. */
export async function attachmentsOf(store: Store, messageId: string) {
  const [message] = await store.db.select({ source: messageSource }).from(messages).where(eq(messages.id, messageId));
  if (!message?.source) return [];
  const { readContent } = await import("#engine/mail/content.ts");
  return (await readContent(message.source)).attachments;
}
