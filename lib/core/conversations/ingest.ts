import type { Mailbox } from "#core/mailboxes/schema.ts";
import { staleDrafts } from "#core/outbox/stale.ts";
import { answerRun, awaitsAnswer, beginRun, commitMoves, endRun, isLive, type Move } from "#core/runs/moves.ts";
import type { PortsFor } from "#core/runs/scope.ts";
import { publishedVersion } from "#core/runs/versions.ts";
import { holdOvertaken } from "#core/runs/written-since.ts";
import { startState } from "#engine/flow/advance.ts";
import { handedOn, leftOpen } from "#engine/flow/open-requests.ts";
import type { Problem } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import type { Store } from "#platform/db/store.ts";
import { applyEvent, storeConversations } from "./apply.ts";
import type { Arrival } from "./arrival.ts";
import { attachBounce } from "./bounces.ts";
import { newCopies } from "./copies.ts";
import { stopAnsweringEarlierMail } from "./earlier-mail.ts";
import { applyInMemory } from "./events.ts";
import { type Filed, fileCopies } from "./filing.ts";
import { whyForPeople } from "./for-people.ts";
import { settleInOtherMailboxes } from "./other-copies.ts";
import { compareQuotes } from "./quoted-mail.ts";
import { conversationsById, mailboxById, runsById } from "./rows.ts";
import { type Message, messages, unindexedMessages } from "./schema.ts";
import { blockedArrivals } from "./sender-rules.ts";
import { loadThreads } from "./threads.ts";

/** Stores a batch of mail together with its runs and their drafts, or nothing at all. Mail that is already stored is dropped. */
export function ingest(store: Store, mailboxId: string, arrivals: Arrival[], portsFor: PortsFor): Promise<void> {
  return store.transaction(async () => {
    const mailbox = await mailboxById(store, mailboxId);
    const copies = await newCopies(store, mailbox, arrivals);
    if (copies.length === 0) return;
    const senders = copies.flatMap(({ mail }) => mail.replyTo?.address ?? []);
    const { rows, filed } = fileCopies(
      mailboxId,
      copies,
      await loadThreads(store, mailboxId, copies),
      await blockedArrivals(store, mailboxId, senders),
    );
    await inheritTriage(store, filed, rows);
    await compareQuotes(store, mailbox, rows);
    await store.insertAll(messages, rows);
    await store.insertAll(unindexedMessages, rows);

    const moves = await moveRuns(store, mailbox, filed, portsFor);
    await storeConversations(store, filed);
    await holdOvertaken(
      store,
      mailboxId,
      filed.flatMap(({ conversation, latest }) => (latest && conversation.kind === "live" ? conversation : [])),
    );
    await commitMoves(store, mailbox, moves);
    const moved = new Set(moves.map(({ subject }) => subject.conversation));
    const others = filed.flatMap(({ conversation }) => (moved.has(conversation) ? [] : conversation));
    await applyEvent(store, others, { type: "run-moved" });
    await settleInOtherMailboxes(
      store,
      mailboxId,
      rows.filter(({ history }) => !history),
    );
    await stopAnsweringEarlierMail(store, rows);
    for (const { mail, copyIn } of copies)
      if (mail.bounce && copyIn === "") await attachBounce(store, mailboxId, mail.bounce);
  }, mailboxId);
}

/** A carrier's first answer is as urgent as the conversation that it is about, and goes to the same person. */
async function inheritTriage(store: Store, filed: Filed[], rows: Message[]): Promise<void> {
  const opened = filed
    .map(({ conversation }) => conversation)
    .filter(
      ({ id, linkedTo, openedAt }) =>
        linkedTo && rows.some((row) => row.conversationId === id && row.receivedAt === openedAt),
    );
  if (opened.length === 0) return;
  const origins = await conversationsById(
    store,
    opened.flatMap(({ linkedTo }) => linkedTo ?? []),
  );
  for (const conversation of opened) {
    const origin = origins.get(conversation.linkedTo ?? "");
    if (!origin) continue;
    applyInMemory(conversation, { type: "priority-set-by-flow", priority: origin.priority });
    applyInMemory(conversation, { type: "assigned", assigneeId: conversation.assigneeId ?? origin.assigneeId });
  }
}

/** A conversation has one live run: new mail resumes it, if it waits for an answer, and otherwise replaces it. */
async function moveRuns(store: Store, mailbox: Mailbox, filed: Filed[], portsFor: PortsFor): Promise<Move[]> {
  const version = await publishedVersion(store, mailbox.flowId);
  const earlierRuns = await runsById(
    store,
    filed.flatMap(({ conversation }) => conversation.runId ?? []),
  );
  const moves: Move[] = [];
  for (const entry of filed) {
    const { conversation, latest, isNew, answeredElsewhere } = entry;
    if (!latest && !answeredElsewhere) continue;
    const earlier = earlierRuns.get(conversation.runId ?? "");
    const readable = latest && !conversation.unreadable;
    const withdrawn =
      !isNew &&
      (await staleDrafts(store, conversation.id, latest ? NEW_MAIL : ANSWERED_ELSEWHERE, { repliesOnly: true }));
    // An acknowledgement went out, but the real answer has not, so a mere "thanks" must not settle the question.
    const acknowledged = earlier && !answeredElsewhere && !conversation.unanswered.includes(earlier.messageId);
    const owed =
      acknowledged && (withdrawn || conversation.handOver || (isLive(earlier) && earlier.halt.type !== "wait"));
    applyInMemory(conversation, { type: "taken-up", stillOwed: owed ? earlier.messageId : undefined });

    if (readable && earlier && awaitsAnswer(earlier)) {
      moves.push(await answerRun(store, { mailbox, conversation, latest, portsFor }, earlier));
      continue;
    }
    if (earlier) await endRun(store, earlier);
    const forPeople = readable && (await whyForPeople(store, mailbox, entry));
    // What left from another program may be the partial draft itself, out of the Drafts folder.
    const halfAnswered = withdrawn && earlier && leftOpen(earlier.state);
    const handOver = (reason: Problem) => applyInMemory(conversation, { type: "handed-over", reason });
    if (forPeople) handOver(forPeople);
    else if (readable && version) {
      const runId = newId();
      applyInMemory(conversation, { type: "run-started", runId, messageId: latest.id });
      const carried = earlier && conversation.unanswered.includes(earlier.messageId);
      const state = carried ? { ...startState(version.flow), ...handedOn(earlier.state, !!acknowledged) } : undefined;
      moves.push(await beginRun(store, { mailbox, conversation, latest, portsFor, isNew }, version, runId, state));
    } else if (readable && conversation.kind === "automated") applyInMemory(conversation, { type: "no-reply-needed" });
    else if (conversation.unanswered.length > 0) handOver(conversation.problem ?? (latest ? NO_FLOW : PARTLY_ANSWERED));
    else if (halfAnswered) handOver(halfAnswered);
  }
  return moves;
}

const NEW_MAIL: Problem = {
  code: "stale-new-mail",
  message: "They wrote again after this was drafted.",
  remedy: "Answer the newer mail.",
};
const ANSWERED_ELSEWHERE: Problem = {
  code: "stale-answered",
  message: "Someone answered from another mail program.",
  remedy: "Nothing more is needed.",
};
const PARTLY_ANSWERED: Problem = {
  code: "partly-answered",
  message: "Someone answered an earlier mail from another program, but not the latest.",
  remedy: "Write the reply yourself, or close it.",
};
const NO_FLOW: Problem = {
  code: "no-flow",
  message: "This mailbox has no published flow.",
  remedy: "Pick a flow in the mailbox's settings, and it runs on this mail too. Or write the reply yourself.",
};
