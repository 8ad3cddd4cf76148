import { eq } from "drizzle-orm";
import type { Conversation } from "#core/conversations/schema.ts";
import { users } from "#core/operations/schema.ts";
import { newId } from "#platform/base/id.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { notesOnProgramText } from "./program-notes.ts";
import { type Edit, edited, originOf } from "./revise.ts";
import { type Draft, drafts } from "./schema.ts";

/** Stores a mail that no flow proposed. The caller tells its conversation. */
export async function draftByHand(
  store: Store,
  conversation: Conversation,
  { to, subject, ...about }: Pick<Draft, "kind" | "answers" | "to" | "subject">,
  edit: Edit,
  author: Author,
): Promise<Draft> {
  const byPerson = author.kind === "person";
  const signature = byPerson ? await signatureOf(store, author.id) : null;
  const content = edited({ to, cc: [], bcc: [], subject, text: "", formatted: null, signature, attachments: [] }, edit);
  const [draft] = await store.db
    .insert(drafts)
    .values({
      ...about,
      ...content,
      id: newId(),
      mailboxId: conversation.mailboxId,
      conversationId: conversation.id,
      address: conversation.address,
      status: "pending",
      rung: "person",
      automatic: false,
      unfinished: byPerson && edit.unfinished ? "new" : null,
      createdAt: Date.now(),
      notes: byPerson ? {} : notesOnProgramText({ subject: edit.subject ?? "", text: content.text }, author),
      revision: 1,
      origins: [...new Set([originOf(author), ...(edit.origins ?? [])])],
      author,
    })
    .returning();
  return draft as Draft;
}

/** Null for somebody who has none, so that the mailbox's is used. */
export async function signatureOf(store: Store, userId: string | null): Promise<string | null> {
  const [user] = userId ? await store.db.select({ own: users.signature }).from(users).where(eq(users.id, userId)) : [];
  return user?.own ?? null;
}
