import { and, eq, inArray } from "drizzle-orm";
import { z } from "zod";
import { sees } from "#core/operations/actor.ts";
import { byId, type Call, defineOperation, requireVisible, wholeList } from "#core/operations/operation.ts";
import { users } from "#core/operations/schema.ts";
import { invalid, notFound } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { columns } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { internalNotes, mentions } from "../schema.ts";
import { visibleConversation } from "./views.ts";

export const addNote = defineOperation({
  summary:
    "Leaves a note for colleagues in a conversation. It is never sent or shown to a model. Those whom it mentions find the conversation under Mine.",
  scope: "draft",
  route: "POST /conversations/:id/notes",
  input: byId.extend({
    text: z.string().trim().min(1).max(10_000),
    mentions: z.array(z.string()).max(100).default([]).describe("The ids of people who can see the mailbox"),
  }),
  async run({ id, text, mentions: named }, call) {
    const { store, author } = call;
    const { mailboxId } = await visibleConversation(id, call);
    const readers = await readersOf(store, mailboxId);
    if (!named.every((userId) => readers.some((reader) => reader.id === userId)))
      throw invalid(
        "mention-cannot-see",
        "The note mentions somebody who cannot see this mailbox.",
        "Leave them out, or ask an administrator to give them access.",
        { field: "mentions" },
      );
    const note = { id: newId(), mailboxId, conversationId: id, author, createdAt: Date.now(), text };
    await store.transaction(async () => {
      await clearMentions(call, id);
      await store.insertAll(internalNotes, [note]);
      await store.insertAll(
        mentions,
        [...new Set(named)].map((userId) => ({ userId, noteId: note.id })),
      );
      await store.publish("inbox", mailboxId);
    }, mailboxId);
    return note;
  },
});

export const deleteNote = defineOperation({
  summary: "Deletes one of your own notes.",
  scope: "draft",
  route: "DELETE /notes/:id",
  input: byId,
  async run({ id }, { store, actor }) {
    const [found] = await store.db.select().from(internalNotes).where(eq(internalNotes.id, id));
    const note = requireVisible(actor, found, "note");
    if (note.author.id !== actor.id) throw notFound("note");
    await store.db.delete(internalNotes).where(eq(internalNotes.id, id));
    await store.publish("inbox", note.mailboxId);
    return note;
  },
});

export const listMentionable = defineOperation({
  summary: "The people whom a note in this conversation can mention: all who can see its mailbox.",
  scope: "draft",
  route: "GET /conversations/:id/mentionable",
  input: byId,
  run: async ({ id }, call) => wholeList(await readersOf(call.store, (await visibleConversation(id, call)).mailboxId)),
});

export const dismissMentions = defineOperation({
  summary: "Says that you have dealt with the notes that mention you in a conversation.",
  scope: "account",
  input: byId,
  async run({ id }, call) {
    const { mailboxId } = await visibleConversation(id, call);
    await clearMentions(call, id);
    await call.store.publish("inbox", mailboxId);
    return { id };
  },
});

/** The same for a token, which cannot hold the right `account`, the only one that lets a viewer change anything. */
export const dismissMentionsByToken = defineOperation({
  ...dismissMentions,
  scope: "draft",
  route: "DELETE /conversations/:id/mentions",
});

/** Oldest first. */
export async function notesIn({ store, actor }: Call, conversationId: string) {
  if (actor.kind === "assistant") return [];
  const rows = await store.db
    .select({ note: internalNotes, mentioned: mentions.userId })
    .from(internalNotes)
    .leftJoin(mentions, and(eq(mentions.noteId, internalNotes.id), eq(mentions.userId, actor.userId ?? "")))
    .where(eq(internalNotes.conversationId, conversationId))
    .orderBy(internalNotes.id);
  return rows.map(({ note, mentioned }) => ({ ...note, mentionsYou: mentioned !== null }));
}

async function clearMentions({ store, actor }: Call, conversationId: string) {
  const notes = store.db
    .select({ id: internalNotes.id })
    .from(internalNotes)
    .where(eq(internalNotes.conversationId, conversationId));
  await store.db.delete(mentions).where(and(eq(mentions.userId, actor.userId ?? ""), inArray(mentions.noteId, notes)));
}

async function readersOf(store: Store, mailboxId: string) {
  const all = await store.db
    .select(columns(users, "id", "name", "mailboxIds"))
    .from(users)
    .orderBy(users.name);
  return all.filter((person) => sees(person, mailboxId)).map(({ id, name }) => ({ id, name }));
}
