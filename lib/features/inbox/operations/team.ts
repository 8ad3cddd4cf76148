import { z } from "zod";
import { applyEvents } from "#core/conversations/apply.ts";
import { assigneeOf, assignees } from "#core/conversations/assignees.ts";
import type { ConversationEvent } from "#core/conversations/events.ts";
import type { Conversation } from "#core/conversations/schema.ts";
import { undoably } from "#core/conversations/undo.ts";
import { type Call, defineOperation } from "#core/operations/operation.ts";
import { tagName } from "#engine/steps/tag.ts";
import { MOST_TAGS, PRIORITIES, withTags } from "#engine/steps/triage.ts";
import { invalid, SortroomError } from "#platform/base/errors.ts";
import { SNOOZABLE, shownConversation, visibleConversation } from "./views.ts";

export const until = z.int().max(8.64e15).nullable().describe("In epoch milliseconds");

export const tagChange = z.object({
  add: z.array(tagName).max(MOST_TAGS).default([]),
  remove: z.array(z.string()).max(MOST_TAGS).default([]),
  priority: z.enum(PRIORITIES).optional(),
});
export type TagChange = z.output<typeof tagChange>;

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
    until,
  }),
  audit: (input) => input,
  run: ({ id, until }, call) =>
    change(id, call, async ({ place }) => {
      if (until === null || (until > Date.now() && SNOOZABLE.includes(place))) return { type: "snoozed", until };
      throw cannotSnooze();
    }),
});

export const tagConversation = defineOperation({
  title: "Tags or priority changed",
  summary: "Adds and removes a conversation's tags, and sets its priority, which no flow changes afterwards.",
  scope: "approve",
  route: "POST /conversations/:id/tags",
  input: tagChange.extend({ id: z.string() }),
  audit: ({ id, priority }) => ({ id, priority }),
  run: ({ id, ...wanted }, call) =>
    change(id, call, async ({ tags }) => {
      if (withTags(tags, wanted.add, wanted.remove, Infinity).length <= MOST_TAGS) return tagEvents(wanted);
      throw invalid("too-many-tags", `A conversation can have ${MOST_TAGS} tags.`, "Remove one first.", {
        values: { most: MOST_TAGS },
      });
    }),
});

export function tagEvents({ add, remove, priority }: TagChange): ConversationEvent[] {
  return [{ type: "tagged", add, remove }, ...(priority ? [{ type: "priority-chosen", priority } as const] : [])];
}

export const cannotSnooze = () =>
  new SortroomError("invalid", {
    code: "cannot-snooze",
    field: "until",
    message: "Only mail that waits for a decision can be snoozed, and only until a time in the future.",
    remedy: "Pick a later time, or see where the conversation stands.",
  });

async function change(
  id: string,
  call: Call,
  eventsFor: (conversation: Conversation) => Promise<ConversationEvent | ConversationEvent[]>,
) {
  return undoably(call.store, await visibleConversation(id, call), call.author, async () => {
    const conversation = await visibleConversation(id, call);
    await applyEvents(
      call.store,
      [await eventsFor(conversation)].flat().map((event) => [conversation, event]),
    );
    return shownConversation(id, call);
  });
}
