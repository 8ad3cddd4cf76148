import { eq } from "drizzle-orm";
import { z } from "zod";
import { applyEvent } from "#core/conversations/apply.ts";
import { assigneeOf, assignees } from "#core/conversations/assignees.ts";
import type { ConversationEvent } from "#core/conversations/events.ts";
import type { Conversation } from "#core/conversations/schema.ts";
import { undoably } from "#core/conversations/undo.ts";
import { type Call, defineOperation, requireVisible } from "#core/operations/operation.ts";
import { notFound, SortroomError } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { internalNotes } from "../schema.ts";
import { SNOOZABLE, visibleConversation } from "./views.ts";

export const assignConversation = defineOperation({
  title: "Conversation assigned",
  summary: "Gives a conversation to a colleague who can decide it, or with null to nobody.",
  scope: "approve",
  route: "PUT /conversations/:id/assignee",
  input: z.object({ id: z.string(), assigneeId: z.string().nullable() }),
  audit: (input) => input,
  run: ({ id, assigneeId }, call) =>
    change(id, call, async ({ mailboxId }) => {
      if (assigneeOf({ assigneeId, mailboxId }, await assignees(call.store)) === assigneeId)
        return { type: "assigned", assigneeId };
      throw new SortroomError("invalid", {
        code: "assignee-cannot-decide",
        message: "That person cannot decide on mail in this mailbox.",
        remedy: "Pick somebody else, or ask an administrator to give them access.",
      });
    }),
});

export const snoozeConversation = defineOperation({
  title: "Conversation snoozed",
  summary: "Puts a conversation aside until a time, or with null brings it back. New mail in it brings it back too.",
  scope: "approve",
  route: "PUT /conversations/:id/snooze",
  input: z.object({
    id: z.string(),
    until: z.int().max(8.64e15).nullable().describe("In epoch milliseconds"),
  }),
  audit: (input) => input,
  run: ({ id, until }, call) =>
    change(id, call, async ({ place }) => {
      if (until === null || (until > Date.now() && SNOOZABLE.includes(place))) return { type: "snoozed", until };
      throw new SortroomError("invalid", {
        code: "cannot-snooze",
        field: "until",
        message: "Only mail that waits for a decision can be snoozed, and only until a time in the future.",
        remedy: "Pick a later time, or see where the conversation stands.",
      });
    }),
});

export const addNote = defineOperation({
  summary: "Leaves a note for colleagues in a conversation. It is never sent or shown to a model.",
  scope: "draft",
  route: "POST /conversations/:id/notes",
  input: z.object({ id: z.string(), text: z.string().trim().min(1).max(10_000) }),
  async run({ id, text }, call) {
    const { mailboxId } = await visibleConversation(id, call);
    const note = {
      id: newId(),
      mailboxId,
      conversationId: id,
      author: call.author,
      createdAt: Date.now(),
      text,
    };
    await call.store.insertAll(internalNotes, [note]);
    await call.store.publish("inbox", mailboxId);
    return note;
  },
});

export const deleteNote = defineOperation({
  summary: "Deletes one of your own notes.",
  scope: "draft",
  route: "DELETE /notes/:id",
  input: z.object({ id: z.string() }),
  async run({ id }, { store, actor }) {
    const [found] = await store.db.select().from(internalNotes).where(eq(internalNotes.id, id));
    const note = requireVisible(actor, found, "note");
    if (note.author.id !== actor.id) throw notFound("note");
    await store.db.delete(internalNotes).where(eq(internalNotes.id, id));
    await store.publish("inbox", note.mailboxId);
    return note;
  },
});

async function change(id: string, call: Call, eventFor: (conversation: Conversation) => Promise<ConversationEvent>) {
  return undoably(call.store, await visibleConversation(id, call), call.author, async () => {
    const conversation = await visibleConversation(id, call);
    await applyEvent(call.store, conversation, await eventFor(conversation));
    return visibleConversation(id, call);
  });
}
