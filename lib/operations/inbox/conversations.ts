import { z } from "zod";
import { authorOf } from "../../auth/actor.ts";
import { runById } from "../../db/rows.ts";
import * as byHand from "../../runs/by-hand.ts";
import { redoFrom } from "../../runs/redo.ts";
import { portsFor } from "../../worker/ports.ts";
import { defineOperation, requireVisible } from "../operation.ts";
import { replyText } from "./drafts.ts";
import { visibleConversation } from "./views.ts";

const seen = z.object({
  id: z.string(),
  latestMessageId: z.string().optional().describe("The newest mail that you read"),
});

export const writeReply = defineOperation({
  summary: "Saves a reply as a new draft. It is not sent, and waits for approval.",
  scope: "draft",
  route: "POST /conversations/:id/reply",
  input: seen.extend({ text: replyText }),
  async run({ text, ...conversation }, call) {
    await visibleConversation(conversation.id, call);
    return byHand.startReply(call.store, conversation, text, authorOf(call.actor));
  },
});

export const closeConversation = defineOperation({
  summary: "Settles a conversation with no reply, and rejects its drafts.",
  scope: "approve",
  route: "POST /conversations/:id/close",
  input: seen,
  audit: ({ id }) => ({ id }),
  async run(conversation, call) {
    await visibleConversation(conversation.id, call);
    await byHand.closeConversation(call.store, conversation, authorOf(call.actor));
    return visibleConversation(conversation.id, call);
  },
});

export const reopenConversation = defineOperation({
  summary: "Brings a conversation back into view, with its rejected draft if one is named.",
  scope: "approve",
  route: "POST /conversations/:id/reopen",
  input: seen.extend({ draft: z.object({ id: z.string(), revision: z.number().int() }).optional() }),
  audit: ({ id }) => ({ id }),
  async run({ draft, ...conversation }, call) {
    await visibleConversation(conversation.id, call);
    await byHand.reopenConversation(call.store, conversation, draft);
    return visibleConversation(conversation.id, call);
  },
});

export const redoRun = defineOperation({
  summary:
    "Runs a conversation's flow again from a step, by default its last, with a note for the model. Its drafts become stale.",
  scope: "approve",
  route: "POST /runs/:id/redo",
  input: z.object({
    id: z.string(),
    position: z.number().int().min(0).optional(),
    note: z.string().max(4000).optional(),
  }),
  audit: ({ id, position }) => ({ id, position }),
  async run({ id, position, note }, call) {
    const { store, actor } = call;
    const run = requireVisible(actor, await runById(store, id), "run");
    await redoFrom(store, { runId: id, position: position ?? run.state.trace.length - 1, note }, portsFor(store));
    return visibleConversation(run.conversationId, call);
  },
});
