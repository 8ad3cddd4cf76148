import { and, eq } from "drizzle-orm";
import { draftByHand } from "#core/outbox/draft-by-hand.ts";
import { attachmentsOf } from "#core/outbox/letter.ts";
import type { Edit } from "#core/outbox/revise.ts";
import type { Draft } from "#core/outbox/schema.ts";
import { forwardSubject } from "#engine/mail/subject.ts";
import { invalid, notFound } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { type Author, files } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { applyEvent } from "./apply.ts";
import { latestReceived } from "./by-hand.ts";
import { type Conversation, messageSource, messages } from "./schema.ts";

export type Forwarded = Awaited<ReturnType<typeof mailToForward>>;

/** One mail of a conversation, by default the latest received, with copies of its files that a draft can hold. */
export async function mailToForward(store: Store, conversation: Conversation, messageId?: string) {
  const id = messageId ?? (await latestReceived(store, conversation))?.id ?? "";
  const [row] = await store.db
    .select({ mail: messages.mail, source: messageSource })
    .from(messages)
    .where(and(eq(messages.id, id), eq(messages.conversationId, conversation.id)));
  if (!row) throw notFound("mail");
  if (!row.source) {
    throw invalid("not-forwardable", "Sortroom does not hold this mail whole.", "Forward it from a mail program.");
  }
  const attached = (await attachmentsOf(store, id)).map(({ name, type, bytes }) => ({
    ...{ id: newId(), name, type, size: bytes.length },
    ...{ createdAt: Date.now(), content: Buffer.from(bytes) },
  }));
  return { id, subject: forwardSubject(row.mail.subject), attached };
}

/** It answers nothing, so the conversation's run, its reply and what it is owed stay as they are. */
export function startForward(
  store: Store,
  conversation: Conversation,
  { id, subject, attached }: Forwarded,
  edit: Edit & Pick<Draft, "to">,
  author: Author,
): Promise<Draft> {
  return store.transaction(async () => {
    await store.insertAll(files, attached);
    const attachments = [...attached.map((file) => file.id), ...(edit.attachments ?? [])];
    const about = { kind: "forward", answers: id, to: edit.to, subject } as const;
    const draft = await draftByHand(store, conversation, about, { ...edit, attachments }, author);
    await applyEvent(store, conversation, { type: "draft-changed" });
    return draft;
  }, conversation.mailboxId);
}
