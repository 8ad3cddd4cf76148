import { and, desc, eq } from "drizzle-orm";
import { z } from "zod";
import { latestReceived, startReply } from "#core/conversations/by-hand.ts";
import { conversationById, draftById, runById } from "#core/conversations/rows.ts";
import { CAUTION } from "#core/operations/concise.ts";
import { type Call, defineOperation } from "#core/operations/operation.ts";
import { reviseDraft } from "#core/outbox/revise.ts";
import { type Draft, type DraftStatus, drafts } from "#core/outbox/schema.ts";
import { isLive } from "#core/runs/moves.ts";
import { conciseDraft, linkTo } from "#features/inbox/operations/concise.ts";
import { visibleConversation } from "#features/inbox/operations/views.ts";
import { conflict } from "#platform/base/errors.ts";
import { saveOnce } from "./once.ts";
import { assistantError } from "./problems.ts";

const proposal = z.object({
  id: z.string(),
  latestMessageId: z.string(),
  /** The waiting reply that this one replaces, as it was read. */
  replaces: z.object({ id: z.string(), revision: z.int() }).optional(),
  text: z.string().trim().min(1).max(20_000).describe("Plain text, no signature"),
});

export const proposeReply = defineOperation({
  summary:
    "Saves a reply for a person to approve. Confirms the stored draft; never sends, nor replaces a person's edit.",
  scope: "draft",
  assistants: true,
  input: proposal,
  async run(input, call) {
    const { mailboxId } = await visibleConversation(input.id, call);
    const { draftId } = await saveOnce(call, input, mailboxId, async () => ({ draftId: (await save(input, call)).id }));
    return draftById(call.store, draftId ?? "");
  },
  tool: {
    name: "save_reply_draft",
    hint: "Pass the latestMail that you read, and `replaces` if a draft waits.",
    arguments: { conversation: "id", latestMail: "latestMessageId", text: "text", replaces: "replaces" },
    answer(draft, { conversation, text }, { url }) {
      const outcome = `Saved as draft ${draft.id}${draft.text === text ? "" : ", and changed since"}. ${STANDING[draft.status]}`;
      return { outcome, ...CAUTION, draft: conciseDraft(draft), link: linkTo(url, conversation) };
    },
  },
});

/** A repeated save can find its draft in any state. */
const STANDING: Record<DraftStatus, string> = {
  pending: "It is not sent, and waits for a person's approval.",
  approved: "A person has approved it. It is not sent yet.",
  sending: "A person has approved it, and the mail server has not answered yet.",
  sent: "A person approved it, and the mail server accepted it.",
  stale: "The conversation has moved on, so it will not be sent.",
  rejected: "A person rejected it, so it will not be sent.",
  failed: "Sending it failed. It waits for a person.",
  unknown: "Nobody knows whether it arrived. It waits for a person.",
};

async function save({ id, latestMessageId, replaces, text }: z.output<typeof proposal>, { store, author }: Call) {
  const conversation = await conversationById(store, id);
  const latest = await latestReceived(store, conversation);
  if (latest?.id !== latestMessageId) throw assistantError("newer-mail");
  const [reply] = await store.db
    .select()
    .from(drafts)
    .where(and(eq(drafts.conversationId, id), eq(drafts.kind, "reply")))
    .orderBy(desc(drafts.id))
    .limit(1);
  if (reply?.status === "pending" && reply.origins.includes("person")) throw assistantError("person-edited");
  if (replaces) {
    if (reply?.id !== replaces.id || reply.status !== "pending") throw draftGone(reply);
    return reviseDraft(store, replaces, { text }, author);
  }
  if (reply?.status === "pending") throw assistantError("draft-unread");
  if (latest.mail.automated) throw assistantError("automated-mail");
  // A new reply ends the conversation's run, and that is a person's decision.
  if (conversation.runId && isLive(await runById(store, conversation.runId))) throw assistantError("run-under-way");
  return startReply(store, { id, latestMessageId }, { text }, author);
}

function draftGone(latest: Draft | undefined) {
  return conflict(
    "draft-gone",
    `That draft no longer waits for approval${latest ? `; the latest reply is ${latest.status}` : ""}.`,
    "Nothing was saved. Read the conversation again.",
  );
}
