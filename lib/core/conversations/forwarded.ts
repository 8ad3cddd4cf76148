import { eq } from "drizzle-orm";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { isAddress, isAmong } from "#engine/mail/address.ts";
import type { Address, Mail } from "#engine/mail/mail.ts";
import { baseSubject } from "#engine/mail/subject.ts";
import { invalid } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { storeConversations } from "./apply.ts";
import { closeConversation, latestReceived, type SeenConversation, startReply } from "./by-hand.ts";
import { conversationById, mailboxById } from "./rows.ts";
import { type Conversation, messages } from "./schema.ts";

const STAND_IN = "forwarded:";

/** Whether a stored message only stands for a mail that we know from a forward. */
export function isStandIn({ fingerprint }: Mail): boolean {
  return fingerprint.startsWith(STAND_IN);
}

/** Whose mail this one forwards, if that is somebody else whom we could answer. */
export function forwardedSender({ forwardedFrom, replyTo }: Mail, { address, settings }: Mailbox): Address | undefined {
  const known = [address, ...settings.aliases, replyTo?.address ?? ""];
  const answerable = forwardedFrom && isAddress(forwardedFrom.address) && !isAmong(forwardedFrom.address, known);
  return answerable ? forwardedFrom : undefined;
}

/** Begins a reply to the forwarded mail's sender, in a conversation of theirs, and settles the forward. Gives that conversation's id. */
export async function answerForwarded(store: Store, seen: SeenConversation, by: Author): Promise<string> {
  const mailbox = await mailboxById(store, (await conversationById(store, seen.id)).mailboxId);
  return store.transaction(async () => {
    const forward = await conversationById(store, seen.id);
    const latest = await latestReceived(store, forward);
    const sender = latest && forwardedSender(latest.mail, mailbox);
    if (!sender) {
      throw invalid(
        "nothing-forwarded",
        "This mail forwards nobody who could be answered.",
        "Reply to its own sender, or close it.",
      );
    }
    await closeConversation(store, seen, by);
    const mail = standInFor(latest, sender);
    const [earlier] = await store.db
      .select({ id: messages.conversationId })
      .from(messages)
      .where(eq(messages.fingerprint, mail.fingerprint));
    if (earlier) return earlier.id;
    const id = await beginConversation(store, forward, mail, sender);
    await startReply(store, { id }, { unfinished: true }, by);
    return id;
  }, mailbox.id);
}

/** It has no text, as nothing tells for certain where the forwarder's words end. So none can be quoted or reach a model. */
function standInFor({ id, mail }: { id: string; mail: Mail }, sender: Address): Mail {
  return {
    fingerprint: STAND_IN + id,
    messageId: null,
    references: [],
    from: sender,
    to: [],
    cc: [],
    replyTo: sender,
    subject: baseSubject(mail.subject),
    date: mail.date,
    text: "",
    newText: "",
    hasHtml: false,
    attachments: [],
    headers: [],
    automated: null,
    bounce: null,
    dmarc: "unknown",
  };
}

async function beginConversation(store: Store, forward: Conversation, mail: Mail, { name, address }: Address) {
  const [conversationId, messageId, now] = [newId(), newId(), Date.now()];
  const common = { mailboxId: forward.mailboxId, address, subject: mail.subject };
  const conversation = {
    ...common,
    id: conversationId,
    name,
    snippet: "",
    kind: "live",
    place: "person",
    unanswered: [messageId],
    linkedTo: forward.id,
    assigneeId: forward.assigneeId,
    tags: forward.tags,
    priority: forward.priority,
    waitingSince: forward.waitingSince,
    openedAt: forward.waitingSince,
    owedSince: forward.waitingSince,
    lastMessageAt: now,
  } satisfies Partial<Conversation>;
  await storeConversations(store, [{ conversation, isNew: true }]);
  await store.insertAll(messages, [
    {
      ...common,
      id: messageId,
      conversationId,
      direction: "in",
      fingerprint: mail.fingerprint,
      copyIn: messageId,
      from: address,
      history: true,
      receivedAt: now,
      mail,
    },
  ]);
  return conversationId;
}
