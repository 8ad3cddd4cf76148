import { eq } from "drizzle-orm";
import { applyEvent, applyEvents, storeConversations } from "#core/conversations/apply.ts";
import { NOTHING_OWED } from "#core/conversations/events.ts";
import { snippetOf } from "#core/conversations/filing.ts";
import { conversationById, runById } from "#core/conversations/rows.ts";
import type { Conversation } from "#core/conversations/schema.ts";
import { DRAFT_HEADER } from "#core/outbox/letter.ts";
import { changeRequests, isOwed } from "#core/runs/requests.ts";
import { type Run, runs } from "#core/runs/schema.ts";
import type { Asked } from "#engine/decision/reading.ts";
import { handedOn, isAskedIn, withoutRequests } from "#engine/flow/open-requests.ts";
import { invalid, notFound, type Problem } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { columns } from "#platform/db/query.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { moveRows, rowsOf } from "./move-rows.ts";
import { atRest, record, regrouping, type Whole, withdraw } from "./regrouping.ts";

type Mails = Whole["mails"];
type PastRun = Pick<Run, "id" | "messageId" | "status">;

/** Moves received mails, with our answers to them, into a new conversation with the same address. Returns its id. */
export function split(
  store: Store,
  { id, mailboxId }: Conversation,
  messageIds: string[],
  by: Author,
): Promise<string> {
  return regrouping(store, mailboxId, async () => {
    const stood = await atRest(store, id);
    const { conversation, mails, drafts, run } = stood;
    const received = mails.filter(({ direction }) => direction === "in");
    if (!messageIds.every((wanted) => received.some((mail) => mail.id === wanted))) throw notFound("mail");
    const owners = withAnswers(stood, messageIds);
    if (received.every((mail) => owners.has(mail.id)))
      throw invalid(
        "nothing-left",
        "That would leave none of their mail in this conversation.",
        "Leave at least one mail out.",
      );

    const past = await store.db
      .select(columns(runs, "id", "messageId", "status"))
      .from(runs)
      .where(eq(runs.conversationId, id))
      .orderBy(runs.id);
    for (const one of past) if (owners.has(one.messageId)) owners.add(one.id);
    const unanswered = unansweredAfter(stood, owners);
    const whole = { ...stood, unanswered };
    // A run and its reply are about all the mail that is unanswered.
    const unsent = drafts.filter(({ kind, status }) => kind === "reply" && ["pending", "failed"].includes(status));
    const inHand = [...unanswered, ...unsent.map(({ answers }) => answers), ...(run ? [run.messageId] : [])];
    const torn = unanswered.length > 0 && new Set(inHand.map((mail) => owners.has(mail))).size > 1;
    const withdrawn = torn ? [await withdraw(store, whole, STALE)] : [];

    const leading = inHand.length > 0 ? inHand : received.slice(-1).map((mail) => mail.id);
    const partOf = (moved: boolean) => {
      const own = mails.filter((mail) => owners.has(mail.id) === moved);
      return part(whole, own, past, { torn, leads: own.some((mail) => leading.includes(mail.id)) });
    };
    const subject = received.find((mail) => owners.has(mail.id))?.mail.subject ?? conversation.subject;
    // No flow answers somebody to whom we wrote first, and the link carries that over.
    const linkedTo = conversation.linkedTo ?? (drafts.some(({ answers }) => answers === "") ? id : null);
    const born = { ...conversation, ...partOf(true), id: newId(), subject, linkedTo };
    await storeConversations(store, [{ conversation: born, isNew: true }]);
    await moveRows(store, await rowsOf(store, id, owners), id, born.id);
    await applyEvents(store, [
      [conversation, { type: "regrouped", into: partOf(false) }],
      [born, { type: "run-moved" }],
    ]);
    const narrowed = [];
    // The requests of a mail that is settled must not bring it back.
    for (const partId of run && isOwed(conversation, run) ? [id, born.id] : []) {
      const [own, others] = [true, false].map((here) =>
        received.filter((mail) => (owners.has(mail.id) === (partId === born.id)) === here),
      );
      narrowed.push(...(await keepOwnRequests(store, partId, own, others)));
    }
    await record(store, { kept: conversation, splitOff: born.id, withdrawn, narrowed }, by);
    return born.id;
  });
}

const asksIt = (mails: Mails, asked: Asked) => mails.some(({ mail }) => isAskedIn(asked, mail));

/** A mail whose request a reply left open waits for an answer again, once it is parted from the run that lists it. */
function unansweredAfter({ conversation, mails, run }: Whole, owners: Set<string>): string[] {
  if (!run || !isOwed(conversation, run)) return conversation.unanswered;
  const received = mails.filter(({ direction }) => direction === "in");
  const beside = received.filter(({ id }) => owners.has(id) === owners.has(run.messageId));
  const open = handedOn(run.state, false).owed?.filter((asked) => !asksIt(beside, asked)) ?? [];
  const again = open.flatMap((asked) => received.findLast(({ mail }) => isAskedIn(asked, mail))?.id ?? []);
  return [...new Set([...again.filter((id) => !conversation.unanswered.includes(id)), ...conversation.unanswered])];
}

/** Takes the other part's requests off this part's run. Gives that run as it was, for undo. */
async function keepOwnRequests(store: Store, id: string, own: Mails = [], others: Mails = []) {
  const conversation = await conversationById(store, id);
  const run = conversation.runId ? await runById(store, conversation.runId) : undefined;
  if (!run) return [];
  const state = withoutRequests(run.state, (asked) => asksIt(others, asked) && !asksIt(own, asked));
  if (state === run.state) return [];
  if (!state) {
    await applyEvent(store, conversation, { type: "regrouped", into: { runId: null } });
    return [];
  }
  await changeRequests(store, conversation, run, state);
  return [{ id: run.id, state: run.state }];
}

/** The ids of these mails, of their copies, and of the drafts and sent mails that answer, forward or follow them up. */
function withAnswers({ mails, drafts }: Whole, messageIds: string[]): Set<string> {
  const owners = new Set(messageIds);
  for (let known = 0; known < owners.size; ) {
    known = owners.size;
    const named = new Set(mails.flatMap(({ id, messageId }) => (owners.has(id) && messageId) || []));
    for (const { id, answers } of drafts) if (owners.has(answers)) owners.add(id);
    for (const { id, direction, messageId, mail } of mails) {
      const [, draftId = ""] = mail.headers.find(([name]) => name === DRAFT_HEADER) ?? [];
      const answers = direction === "out" && (owners.has(draftId) || named.has(mail.references.at(-1) ?? ""));
      if (answers || named.has(messageId ?? "")) owners.add(id);
    }
  }
  return owners;
}

/** How a conversation stands with only these mails. A part that `leads` holds the work in hand, and keeps why a person has it. */
function part(whole: Whole, mails: Mails, past: PastRun[], { torn, leads }: { torn: boolean; leads: boolean }) {
  const received = mails.filter(({ direction }) => direction === "in");
  const waiting = received.filter(({ id }) => whole.unanswered.includes(id));
  const unanswered = waiting.map(({ id }) => id);
  const newest = received.at(-1);
  const run = past.findLast(({ messageId }) => received.some(({ id }) => id === messageId));
  // A mail that was answered together with a later one must not be run again.
  const isCurrent = run && (run.id === whole.runId || unanswered.includes(run.messageId));
  const since = waiting[0]?.receivedAt;
  const holdsOldest = since === undefined ? leads && !torn : unanswered[0] === whole.unanswered[0];
  const owed = holdsOldest ? {} : { ...NOTHING_OWED, owedSince: (whole.owedSince && since) ?? null };
  return {
    unanswered,
    runId: isCurrent ? run.id : null,
    ...(newest && { snippet: snippetOf(newest.mail), lastMessageAt: newest.receivedAt }),
    ...(!holdsOldest && { waitingSince: since ?? newest?.receivedAt ?? whole.waitingSince }),
    ...(!leads && { handOver: null, snoozedUntil: null, blocked: whole.blocked && waiting.length > 0 }),
    ...(!leads && waiting.length === 0 && { problem: null, unreadable: false }),
    ...(torn && { handOver: waiting.length > 0 ? SPLIT : null }),
    ...owed,
    ...firstReplyIn(whole, mails),
  } satisfies Partial<Conversation>;
}

function firstReplyIn({ openedAt, address }: Whole, mails: Mails): Partial<Conversation> {
  const first = mails.find(({ direction, history }) => direction === "in" && !history);
  if (openedAt === null || first?.receivedAt === openedAt) return {};
  const reply =
    first && mails.slice(mails.indexOf(first)).find((one) => one.direction === "out" && one.address === address);
  return {
    openedAt: first?.receivedAt ?? null,
    firstReplyAt: reply?.receivedAt ?? null,
    firstDueAt: null,
    dueAt: null,
  };
}

const STALE: Problem = {
  code: "stale-split",
  message: "The conversation was split after this was drafted.",
  remedy: "Answer each part by itself.",
};
const SPLIT: Problem = {
  code: "split",
  message: "The conversation was split, so each part needs a reply of its own.",
  remedy: "Write the reply yourself, or close it.",
};
