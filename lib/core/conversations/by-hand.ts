import { and, desc, eq, type SQL } from "drizzle-orm";
import { confirmableFrom, confirmed } from "#core/outbox/confirm-change.ts";
import { decide, rejectDraft, restoreDraft, type Seen } from "#core/outbox/decide.ts";
import { draftByHand } from "#core/outbox/draft-by-hand.ts";
import { isForwardByHand } from "#core/outbox/envelope.ts";
import { type Letter, writeLetter } from "#core/outbox/letter.ts";
import { recordOutcomes } from "#core/outbox/outcomes.ts";
import type { Edit } from "#core/outbox/revise.ts";
import { isPlayedOut } from "#core/outbox/sample-sender.ts";
import { type Draft, drafts } from "#core/outbox/schema.ts";
import { staleDrafts } from "#core/outbox/stale.ts";
import { endRun, isLive, updateRun } from "#core/runs/moves.ts";
import { awaitedStep } from "#engine/flow/joint-reply.ts";
import { replySubject } from "#engine/mail/subject.ts";
import { conflict, invalid, isSortroomError, type Problem } from "#platform/base/errors.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { applyEvent } from "./apply.ts";
import { conversationById, draftById, draftsIn, findMail, findRun, mailboxById, runById } from "./rows.ts";
import { type Conversation, messages } from "./schema.ts";

/** A conversation, and the newest received message that the caller saw in it. */
export interface SeenConversation {
  id: string;
  latestMessageId?: string;
}

/** Starts a reply that no flow proposed. It waits for approval like any other, unless a person is still writing it. */
export function startReply(store: Store, seen: SeenConversation, edit: Edit, author: Author): Promise<Draft> {
  return change(store, seen, async (conversation, latest) => {
    const replies = await store.db
      .select()
      .from(drafts)
      .where(and(eq(drafts.conversationId, conversation.id), eq(drafts.kind, "reply")));
    const underWay = ["pending", "approved", "sending", "failed", "unknown"];
    if (replies.some((reply) => underWay.includes(reply.status) && !isPlayedOut(reply))) {
      throw conflict("reply-exists", "This conversation already has a reply under way.", "Edit or reject that one.");
    }
    const to = edit.to ?? (latest ? latest.mail.replyTo?.address : conversation.address);
    if (!to) {
      throw invalid(
        "nobody-to-answer",
        "The mail names no address to reply to.",
        "Look for one in its text, or close it.",
      );
    }
    const interrupted = await stopRun(store, conversation);
    // Where they have not answered yet, it follows up our own mail.
    const answers = latest ?? (await latestSent(store, conversation));
    const subject = answers ? replySubject(answers.mail.subject) : conversation.subject;
    const draft = await draftByHand(
      store,
      conversation,
      { kind: "reply", answers: answers?.id ?? "", to, subject },
      edit,
      author,
    );
    // With its run ended, nothing else would keep the conversation in view until there is a reply.
    const adrift = interrupted && (draft.unfinished || conversation.unanswered.length === 0);
    const reason = adrift ? BEGUN : !answers && draft.unfinished ? NOT_SENT_YET : undefined;
    await applyEvent(store, conversation, reason ? { type: "handed-over", reason } : { type: "draft-changed" });
    return draft;
  });
}

/** Settles a conversation with no reply. */
export function closeConversation(store: Store, seen: SeenConversation, by: Author): Promise<void> {
  return change(store, seen, async (conversation) => {
    const open = await draftsIn(store, conversation.id);
    for (const draft of open.filter(({ status }) => ["pending", "failed", "unknown"].includes(status)))
      await rejectDraft(store, draft, by);
    await staleDrafts(store, conversation.id, {
      code: "stale-closed",
      message: "The conversation was closed.",
      remedy: "Reopen it to reply.",
    });
    await stopRun(store, conversation);
    await applyEvent(store, conversation, { type: "closed" });
  });
}

/** Brings a conversation back into view, with a rejected draft if one is named. */
export function reopenConversation(store: Store, seen: SeenConversation, draft?: Seen): Promise<void> {
  return change(store, seen, async (conversation, latest) => {
    if (draft) {
      const all = await draftsIn(store, conversation.id);
      const restored = all.find(({ id }) => id === draft.id);
      const replaced = all.some(({ id, kind }) => id > draft.id && kind === restored?.kind);
      if (!restored || restored.answers !== latest?.id || replaced || restored.sentAt !== null) throw movedOn();
      await restoreDraft(store, draft);
      await reviveRun(store, conversation, restored);
    }
    await applyEvent(store, conversation, { type: "reopened", messageId: latest?.id, reason: draft ? null : REOPENED });
  });
}

/** The mail then needs a person. A person's forward, or a reply that was only begun or not owed, leaves things as they were. */
export function rejectProposal(store: Store, seen: Seen, by: Author): Promise<Draft> {
  return store.transaction(async () => {
    const draft = await rejectDraft(store, seen, by);
    const { unanswered } = await conversationById(store, draft.conversationId);
    if (draft.answers === "") await applyEvent(store, draft, { type: "closed" });
    else if (draft.unfinished !== "new" && !isForwardByHand(draft) && (draft.runId || unanswered.length > 0))
      await applyEvent(store, draft, { type: "rejected", reason: REJECTED });
    return draft;
  });
}

/** Records that a send whose outcome was unknown did arrive. */
export function markSent(store: Store, seen: Seen & { answer?: Record<string, string> }, by: Author): Promise<void> {
  return store.transaction(async () => {
    const from = confirmableFrom(await draftById(store, seen.id));
    const draft = await decide(store, seen, from, async (one) => ({
      ...(await confirmed(store, one, by, seen.answer)),
      problem: null,
    }));
    const letter = await letterOf(store, draft);
    await recordOutcomes(store, draft.mailboxId, [{ draft, letter, outcome: { status: "sent" } }]);
  });
}

/** Written again as it left, for the thread and for Sent. With an attachment gone there can be no true copy. */
async function letterOf(store: Store, draft: Draft): Promise<Letter | undefined> {
  const answered = (await findMail(store, draft.answers))?.mail;
  if (draft.kind === "webhook") return undefined;
  try {
    return await writeLetter(
      store,
      await mailboxById(store, draft.mailboxId),
      draft,
      answered,
      draft.sentAt ?? undefined,
    );
  } catch (error) {
    if (isSortroomError(error) && error.kind === "missing") return undefined;
    throw error;
  }
}

/** Says whether there was a live run to end. */
async function stopRun(store: Store, { runId }: Conversation): Promise<boolean> {
  const run = await findRun(store, runId);
  if (!run || !isLive(run)) return false;
  await endRun(store, run);
  return true;
}

/** Closing ended the run that waited for this draft, and with it the steps that follow. */
async function reviveRun(store: Store, conversation: Conversation, { runId, step }: Draft) {
  if (!runId || runId !== conversation.runId) return;
  const run = await runById(store, runId);
  if (run.halt.type === "delivery" && awaitedStep(run.state) === step)
    await updateRun(store, { ...run, status: "waiting", turn: run.turn + 1 });
}

type Latest = Pick<typeof messages.$inferSelect, "id" | "mail">;

async function change<Result>(
  store: Store,
  seen: SeenConversation,
  work: (conversation: Conversation, latest: Latest | undefined) => Promise<Result>,
): Promise<Result> {
  const { mailboxId } = await conversationById(store, seen.id);
  return store.transaction(async () => {
    const conversation = await conversationById(store, seen.id);
    const latest = await latestReceived(store, conversation);
    if (seen.latestMessageId && seen.latestMessageId !== latest?.id) throw movedOn();
    return work(conversation, latest);
  }, mailboxId);
}

/** The mail that a reply would answer. A conversation that we began may have none. */
export function latestReceived(store: Store, { id, unanswered }: Conversation): Promise<Latest | undefined> {
  const open = unanswered.at(-1);
  return latestMail(
    store,
    open ? eq(messages.id, open) : and(eq(messages.conversationId, id), eq(messages.direction, "in")),
  );
}

function latestSent(store: Store, { id, address }: Conversation): Promise<Latest | undefined> {
  return latestMail(store, and(eq(messages.conversationId, id), eq(messages.address, address)));
}

async function latestMail(store: Store, which: SQL | undefined): Promise<Latest | undefined> {
  const [latest] = await store.db
    .select({ id: messages.id, mail: messages.mail })
    .from(messages)
    .where(which)
    .orderBy(desc(messages.receivedAt), desc(messages.id))
    .limit(1);
  return latest;
}

const movedOn = () =>
  conflict(
    "conversation-changed",
    "The conversation has changed since you opened it.",
    "Read what is new, then decide again.",
  );
const REOPENED: Problem = {
  code: "reopened",
  message: "A person reopened it.",
  remedy: "Write the reply yourself, or close it.",
};
const BEGUN: Problem = {
  code: "reply-begun",
  message: "A person began a reply, which ended the flow's run.",
  remedy: "Finish the reply, or close it.",
};
const NOT_SENT_YET: Problem = {
  code: "mail-begun",
  message: "A person began this mail, and has not sent it.",
  remedy: "Finish it, or discard it.",
};
const REJECTED: Problem = {
  code: "draft-rejected",
  message: "Its draft was rejected.",
  remedy: "Write the reply yourself, redo it, or close it.",
};
