import { z } from "zod";
import * as byHand from "#core/conversations/by-hand.ts";
import * as forwarded from "#core/conversations/forwarded.ts";
import { runById } from "#core/conversations/rows.ts";
import { undoably } from "#core/conversations/undo.ts";
import { defineOperation, requireVisible } from "#core/operations/operation.ts";
import { redoFrom } from "#core/runs/redo.ts";
import { stepKind } from "#engine/steps/kinds.ts";
import * as held from "../held-decisions.ts";
import { checkedEdit, isWritten, mailFields, NO_TEXT } from "./mail-fields.ts";
import { shownConversation, visibleConversation } from "./views.ts";

const seen = z.object({
  id: z.string(),
  latestMessageId: z.string().optional().describe("The newest mail that you read"),
});

export const writeReply = defineOperation({
  summary: "Saves a reply as a new draft. It is not sent, and waits for approval.",
  scope: "draft",
  route: "POST /conversations/:id/reply",
  largeBody: true,
  input: seen.extend(mailFields).refine(isWritten, NO_TEXT),
  async run({ id, latestMessageId, ...given }, call) {
    await visibleConversation(id, call);
    return byHand.startReply(call.store, { id, latestMessageId }, await checkedEdit(given, call), call.author);
  },
});

export const answerForwarded = defineOperation({
  title: "Forwarded mail taken up",
  summary:
    "Settles a forward, and begins a reply to the forwarded mail's sender in a conversation of their own, which it returns.",
  scope: "approve",
  route: "POST /conversations/:id/answer-author",
  input: seen,
  audit: ({ id }) => ({ id }),
  async run(forward, call) {
    await visibleConversation(forward.id, call);
    return shownConversation(await forwarded.answerForwarded(call.store, forward, call.author), call);
  },
});

export const closeConversation = defineOperation({
  title: "Conversation closed",
  summary: "Settles a conversation with no reply, and rejects its drafts.",
  scope: "approve",
  route: "POST /conversations/:id/close",
  input: seen,
  audit: ({ id }) => ({ id }),
  async run(read, call) {
    const { id, mailboxId } = await visibleConversation(read.id, call);
    const { store, author: by } = call;
    await held.decideNow(store, { mailboxId, conversationId: id }, by, () => byHand.closeConversation(store, read, by));
    return shownConversation(id, call);
  },
});

export const undoDecision = defineOperation({
  title: "Decision taken back",
  summary: "Takes back your latest decision in a conversation, within seconds and if nothing has happened since.",
  scope: "approve",
  route: "POST /conversations/:id/undo",
  input: z.object({ id: z.string(), draftId: z.string().optional().describe("Only if it was about this draft") }),
  audit: (input) => input,
  async run({ id, draftId }, call) {
    const { mailboxId } = await visibleConversation(id, call);
    const remaining = await held.undoDecision(call.store, { mailboxId, conversationId: id }, call.author, draftId);
    return shownConversation(remaining, call);
  },
});

export const reopenConversation = defineOperation({
  title: "Conversation reopened",
  summary: "Brings a conversation back into view, with its rejected draft if one is named.",
  scope: "approve",
  route: "POST /conversations/:id/reopen",
  input: seen.extend({ draft: z.object({ id: z.string(), revision: z.int() }).optional() }),
  audit: ({ id }) => ({ id }),
  async run({ draft, ...read }, call) {
    const { store, author } = call;
    const conversation = await visibleConversation(read.id, call);
    await undoably(store, conversation, author, () => byHand.reopenConversation(store, read, draft));
    return shownConversation(read.id, call);
  },
});

export const redoRun = defineOperation({
  title: "Run redone",
  summary:
    "Runs a conversation's flow again from a step, by default its last, with a note. Its drafts become stale. Only an Agent or a Write step reads the note: `noteRead` is false if the run passed neither from there on.",
  scope: "approve",
  route: "POST /runs/:id/redo",
  input: z.object({
    id: z.string(),
    position: z.int().min(0).optional(),
    note: z.string().max(4000).optional(),
  }),
  audit: ({ id, position }) => ({ id, position }),
  async run({ id, position, note }, call) {
    const { store, actor } = call;
    const run = requireVisible(actor, await runById(store, id), "run");
    const from = position ?? run.state.trace.length - 1;
    await redoFrom(store, { runId: id, position: from, note }, call.portsFor);
    const noteRead = run.state.trace.slice(from).some(({ kind }) => stepKind(kind)?.answers === "by-model");
    return { ...(await shownConversation(run.conversationId, call)), noteRead };
  },
});
