import { isLeaving } from "#core/outbox/sample-sender.ts";
import type { TraceEntry } from "#engine/flow/run-state.ts";
import { classify } from "#engine/steps/classify.ts";
import type { Rung } from "#engine/steps/step.ts";
import { MINUTE } from "#platform/base/time.ts";
import { type CountName, DOLLAR, dayOf, replyTimeName, type Spending } from "./counts.ts";
import type { Counts } from "./schema.ts";
import { isOutsideReply, type Story } from "./stories.ts";

type Add = (name: CountName, amount?: number) => void;
export type Received = Story["messages"][number];

/** Each received mail counts once, on the day when it arrived, with all that came of it. */
export function countStory(story: Story, timeZone: string): Record<string, Counts> {
  const days: Record<string, Counts> = {};
  const received = receivedIn(story);
  for (const [position, mail] of received.entries()) {
    const day = dayOf(mail.receivedAt, timeZone);
    const counts = days[day] ?? {};
    days[day] = counts;
    const add: Add = (name, amount = 1) => {
      if (amount !== 0) counts[name] = (counts[name] ?? 0) + amount;
    };
    const next = received[position + 1];
    countHandling(story, mail, next, add);
    const answeredAt = countReplies(story, mail, add);
    const later = received.slice(position + 1);
    const followUp = answeredAt === undefined ? undefined : later.find(({ receivedAt }) => receivedAt >= answeredAt);
    if (followUp && needsMore(story, followUp)) add("reopened");
    const firstReply = position === 0 ? replyTimeOf(story, mail) : undefined;
    if (firstReply !== undefined) add(replyTimeName(firstReply));
  }
  return days;
}

/** The mail server's clock stamps arrivals, and ours the replies. */
export const CLOCK_SLACK = MINUTE;

export const receivedIn = ({ messages }: Story) =>
  messages.filter(({ direction, copyIn }) => direction === "in" && copyIn === "");

/** How long the mail waited for a reply that was accepted and did not bounce. */
export function replyTimeOf({ drafts, messages }: Story, mail: Received): number | undefined {
  const times = [
    ...drafts.flatMap(({ kind, status, sentAt, bouncedAt, answers }) =>
      kind === "reply" && status === "sent" && !bouncedAt && answers >= mail.id ? (sentAt ?? []) : [],
    ),
    ...messages.filter(isOutsideReply).map(({ receivedAt }) => receivedAt),
  ].filter((at) => at >= mail.receivedAt - CLOCK_SLACK);
  return times.length > 0 ? Math.min(...times) - mail.receivedAt : undefined;
}

/** A call under way has no price yet, and is counted once it has. */
export function callsFor({ calls }: Story, mail: Received) {
  return calls.filter(
    ({ messageId, status, runStatus }) => messageId === mail.id && !(status === "pending" && runStatus === "working"),
  );
}

export const costOf = (calls: Story["calls"]) =>
  calls.reduce((sum, { cost }) => sum + Math.round((cost ?? 0) * DOLLAR), 0);

/** The last run on a mail stands for it. Mails that arrived together share the run of the newest. */
export function runOf({ runs }: Story, mail: Received) {
  return runs.findLast(({ messageId }) => messageId === mail.id) ?? runs.find(({ messageId }) => messageId > mail.id);
}

function countHandling(story: Story, mail: Received, next: Received | undefined, add: Add) {
  const run = runOf(story, mail);
  const calls = callsFor(story, mail);
  const priced = calls.filter(({ cost }) => cost !== null);
  const sorting = priced.filter(({ purpose, status }) => purpose === "classify" && status === "ok");
  const spend = (name: Spending, amount: number) => {
    add(name, amount);
    add(`category:${name}:${run?.category ?? ""}`, amount);
  };
  spend("mails", 1);
  spend("calls", calls.length);
  spend("cost", costOf(priced));
  spend("unpriced", priced.length < calls.length ? 1 : 0);
  add("pricedCalls", priced.filter(({ status }) => status === "ok").length);
  add("sortCalls", sorting.length);
  add("sortCost", costOf(sorting));

  add(`rung:${tookAPerson(story, mail, next) ? "person" : rungOf(story, run)}`);
  add("avoided", avoidedCalls(story, mail, calls.length));
}

/** A sorting that took no call has saved one, whatever the mail cost afterwards and whoever answered it. */
function avoidedCalls({ runs }: Story, mail: Received, callsMade: number): number {
  const own = runs.filter(({ messageId }) => messageId === mail.id);
  // A redone run repeats the steps before it, which count once.
  const free = own.flatMap(({ state }) =>
    state.trace.flatMap((entry, position) => (sortedFree(entry) ? position : [])),
  );
  if (free.length > 0) return new Set(free).size;
  return Number(callsMade === 0 && own.some(({ rung, status }) => rung === "rule" && status !== "working"));
}

function sortedFree({ kind, rung, category }: TraceEntry): boolean {
  return kind === classify.kind && (rung === "learned" || (rung === "rule" && category !== undefined));
}

function rungOf({ kind }: Story, run: Story["runs"][number] | undefined): Rung {
  if (!run) return kind === "automated" ? "rule" : "person";
  // Its draft is only a part of the answer.
  if (run.route === "person") return "person";
  // It waits for the model, whose rung is not in its trace yet.
  return run.status === "working" && run.rung === "rule" ? "model" : run.rung;
}

/** Approving or editing a draft leaves the mail on its rung. Rejecting it, or writing the reply, does not. */
export function tookAPerson(story: Story, mail: Received, next: Received | undefined): boolean {
  const replies = story.drafts.filter(({ answers, kind }) => answers === mail.id && kind === "reply");
  if (replies.some(({ runId, status }) => runId !== null && status === "sent")) return false;
  const last = replies.at(-1);
  const answeredOutside = story.messages.some(
    (other) =>
      isOutsideReply(other) && other.receivedAt >= mail.receivedAt && other.receivedAt < (next?.receivedAt ?? Infinity),
  );
  return answeredOutside || last?.status === "rejected" || (last?.runId === null && last.status === "sent");
}

/** Returns when the first reply to this mail went, if one did. */
function countReplies({ drafts, runs }: Story, mail: Received, add: Add): number | undefined {
  let answeredAt: number | undefined;
  for (const draft of drafts.filter(({ answers, kind }) => answers === mail.id && kind === "reply")) {
    // A partial draft is meant to be edited.
    const partial = runs.some(
      ({ id, messageId, route }) => id === draft.runId && messageId === mail.id && route === "person",
    );
    const judged = draft.runId !== null && draft.decidedBy?.kind === "person" && !partial;
    // Discarding a send that failed says nothing about its text.
    if (draft.status === "rejected" && judged && !draft.automatic && draft.approvedRevision === null) add("rejected");
    if (draft.status !== "sent") continue;
    add("sent");
    if (draft.automatic) add("automatic");
    if (judged) add(draft.revision === 1 ? "unedited" : "edited");
    if (draft.bouncedAt) add("bounced");
    else answeredAt ??= draft.sentAt ?? undefined;
  }
  return answeredAt;
}

/** A "thank you" that the flow closed by itself reopens nothing. */
function needsMore(story: Story, followUp: Received): boolean {
  return runOf(story, followUp)?.status !== "done" || story.drafts.some(({ answers }) => answers === followUp.id);
}

/** When to look again at a conversation that can change with no new message or run. */
export function recountTime({ runs, drafts }: Story, now: number): number | undefined {
  const run = runs.at(-1);
  if (run?.status === "working") return Math.max(now, (run.halt.type === "work" && run.halt.retry?.at) || 0);
  const leaving = drafts.some(isLeaving);
  if (leaving || run?.status === "asking") return now + MINUTE;
  if (run?.status !== "waiting") return undefined;
  if (run.halt.type === "wait") return Math.max(now, run.halt.until);
  return drafts.at(-1)?.status === "sent" ? now : undefined;
}
