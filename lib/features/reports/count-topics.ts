import type { Run } from "#core/runs/schema.ts";
import type { DecidedRequest, Decision } from "#engine/decision/decide.ts";
import type { CheckedStep } from "#engine/flow/check.ts";
import { decisionOf, gapOf } from "#engine/flow/decision.ts";
import { problemOf, type RunState, rewind } from "#engine/flow/run-state.ts";
import { requestsOf, roundOf } from "#engine/flow/tasks.ts";
import { sorts, stepKind } from "#engine/steps/kinds.ts";
import { callsFor, costOf, type Received, receivedIn, replyTimeOf, runOf, tookAPerson } from "./count-story.ts";
import { addCounts, dayOf, replyTimeName } from "./counts.ts";
import type { Counts, TopicCounts } from "./schema.ts";
import type { Story } from "./stories.ts";

/** `acknowledged` is a reply after which the flow still hands the mail to a person. */
export const ENDINGS = ["workflow", "acknowledged", "agent", "person"] as const;
export type Ending = (typeof ENDINGS)[number];

export const CHANGES = ["edited", "rejected", "recategorised", "given-to-agent"] as const;
export type Change = (typeof CHANGES)[number];

/** Why a topic's branch did not finish a mail. With `other-request` it did its part, and another topic's did not. */
export type Cause =
  Exclude<Decision["cause"], "one-request" | "several-requests" | "no-reply-needed"> | "acknowledged" | "other-request";

export type Writer = "workflow" | "agent";

/** What a mail can be shown as an example of. */
export type Mark = `cause:${Cause}` | `change:${Change}`;
export const isMark = (name: string): name is Mark => /^(cause|change):/.test(name);

export type TopicCountName =
  | Mark
  | "mails"
  | `route:${Ending}`
  | "calls"
  | "cost"
  | "unpriced"
  /** The mails on which a person gave a verdict, and those among them whose result they changed. */
  | "reviewed"
  | "changed"
  /** The same for the replies that one of the two wrote alone. */
  | `${"reviewed" | "changed"}:${Writer}`
  | "automatic"
  | "noReply"
  | "agentGaveUp"
  | `reply:${number}`;

/** A category of a Sort step. Null is "none of these". */
export interface Topic {
  flowId: string;
  step: string;
  category: string | null;
}

const keyOf = ({ flowId, step, category }: Topic) => JSON.stringify([flowId, step, category]);

export function topicOf(key: string): Topic {
  const [flowId, step, category] = JSON.parse(key);
  return { flowId, step, category };
}

type StoryRun = Story["runs"][number];
/** The steps of flow versions, by id. */
export type Versions = Map<string, Map<string, CheckedStep>>;

/** By day and topic. A mail counts once under each of its topics, with all that came of it. */
export function countTopics(story: Story, timeZone: string, versions: Versions): Record<string, TopicCounts> {
  const days: Record<string, TopicCounts> = {};
  const received = story.kind === "automated" ? [] : receivedIn(story);
  for (const [position, mail] of received.entries()) {
    const day = dayOf(mail.receivedAt, timeZone);
    for (const [key, counts] of countMail(story, mail, received[position + 1], versions)) {
      days[day] ??= {};
      days[day][key] = addCounts(days[day][key] ?? {}, counts);
    }
  }
  return days;
}

function countMail(story: Story, mail: Received, next: Received | undefined, versions: Versions) {
  const counted = new Map<string, Counts>();
  const note = (key: string, ...names: (TopicCountName | false | undefined)[]) => {
    const counts = counted.get(key) ?? {};
    for (const name of names) if (name) counts[name] = 1;
    counted.set(key, counts);
    return counts;
  };
  const handling = handlingOf(story, mail, versions);
  if (!handling) return counted;
  const { run, state, decision, acknowledging, handedOver } = handling;

  const topics = topicsIn(run, state);
  const earlier = story.runs.filter((other) => other.messageId === run.messageId && other.id < run.id);
  const wrong = missorted(story, mail, run, state, earlier);
  const verdict = verdictOn(story, mail, next);
  const ending = handedOver ? "acknowledged" : decision.route;
  const calls = callsFor(story, mail);
  // An acknowledgement is not the answer.
  const answers = handedOver ? story.drafts.filter(({ runId }) => runId === null) : story.drafts;
  const replyTime = replyTimeOf({ ...story, drafts: answers }, mail);

  for (const { key, category, requests } of topics) {
    const own = decision.requests.filter((_, place) => requests.includes(place));
    const acknowledges = acknowledging.size === 0 || requests.some((place) => acknowledging.has(place));
    const cause = handedOver ? (acknowledges ? "acknowledged" : "other-request") : causeFor(own, decision);
    const counts = note(
      key,
      "mails",
      `route:${ending}`,
      cause && `cause:${cause}`,
      calls.some(({ cost }) => cost === null) && "unpriced",
      (decision.agent === "gave-up" || (decision.agent === "left-open" && own.some(({ by }) => !by))) && "agentGaveUp",
      replyTime !== undefined && replyTimeName(replyTime),
      verdict === "automatic" && verdict,
      own.every(({ status }) => status === "closed") && "noReply",
    );
    Object.assign(counts, { calls: calls.length, cost: costOf(calls) });
    if (state.agentWanted) {
      const turnedDown = earlier.at(-1)?.route === "workflow" && category !== null;
      note(key, "reviewed", "changed", "change:given-to-agent");
      if (turnedDown) note(key, "reviewed:workflow", "changed:workflow");
    }
    // A partial draft is meant to be finished, and a reply from the wrong branch says nothing about that branch.
    if (!verdict || verdict === "automatic" || decision.route === "person" || wrong.includes(key)) continue;
    const writer = writerOf(own, decision);
    note(key, "reviewed", writer && `reviewed:${writer}`);
    if (verdict !== "unedited") note(key, "changed", `change:${verdict}`, writer && `changed:${writer}`);
  }
  for (const key of wrong) note(key, "reviewed", "changed", "change:recategorised");
  return counted;
}

/** `handedOver` is a mail that the workflow answered and still gives to a person. Undefined until a run has decided. */
function handlingOf(story: Story, mail: Received, versions: Versions) {
  const run = runOf(story, mail);
  const state = run && stateFor(story, run, mail);
  const decision = state && decisionOf(state, problemOf(run));
  if (!run || !state || !decision) return undefined;
  const acknowledging = acknowledgements(state, versions.get(run.flowVersionId));
  const handedOver = decision.route === "workflow" && (acknowledging.size > 0 || state.value === "person");
  return { run, state, decision, acknowledging, handedOver };
}

/** Why a person had to take a mail, and the step at which that was settled. */
export interface HandOver {
  cause: Exclude<Cause, "other-request"> | "rejected" | "no-run";
  flowId: string | null;
  step: string | null;
  category: string | null;
}

/** A mail has one reason, however many requests it holds. */
export function handOverOf(story: Story, mail: Received, versions: Versions): HandOver | undefined {
  if (!runOf(story, mail)) return { cause: "no-run", flowId: null, step: null, category: null };
  const handling = handlingOf(story, mail, versions);
  if (!handling) return undefined;
  const { run, state, decision, acknowledging, handedOver } = handling;
  const requests = requestsOf(state);
  const reason = (cause: HandOver["cause"], step: string | null | undefined, place = 0): HandOver => ({
    cause,
    flowId: run.flowId,
    step: step ?? null,
    category: decision.requests[place]?.category ?? null,
  });
  /** The last step of a request's branch. That of one with no branch is its Sort step. */
  const endOf = (place: number) => {
    const { id = "", ending } = requests[place] ?? {};
    const walked = state.trace.slice(0, ending?.at);
    return walked.findLast(({ task }) => task === undefined || id.startsWith(task))?.step;
  };

  if (handedOver) {
    const [place = 0] = acknowledging;
    if (acknowledging.size > 0) return reason("acknowledged", endOf(place), place);
    const last = state.trace.at(-1);
    const problem = problemOf(run);
    return reason(problem ? gapOf(problem, last) : "for-people", last?.step);
  }
  if (decision.route === "person") {
    const own = decision.requests.filter(({ gap }) => gap === decision.cause);
    const cause = causeFor(own, decision);
    if (!cause || cause === "other-request") return undefined;
    const place = own[0] ? decision.requests.indexOf(own[0]) : 0;
    const atSort = own.length === 0 || cause === "no-branch";
    return reason(cause, (atSort && requests[place]?.sort) || endOf(place), place);
  }
  const last = story.drafts.findLast(({ runId, answers, kind }) => runId && answers === mail.id && kind === "reply");
  // Discarding a send that failed says nothing about its text.
  return last?.status === "rejected" && last.approvedRevision === null ? reason("rejected", last.step) : undefined;
}

/** The run as it stood for this mail. One that waits for an answer goes on with the next mail. */
function stateFor(
  { drafts }: Story,
  run: Pick<Run, "id" | "messageId" | "status" | "state">,
  mail: Received,
): RunState {
  // Format 1 stored no value.
  const state = run.status === "done" || run.status === "person" ? { ...run.state, value: run.status } : run.state;
  if (run.messageId === mail.id) return state;
  const repliedAt = drafts.findLast(({ runId, answers }) => runId === run.id && answers === mail.id)?.createdAt;
  const waited = state.trace.findIndex(({ kind, at }) => stepKind(kind)?.waits && at >= (repliedAt ?? Infinity));
  return waited < 0 ? state : rewind(state, waited);
}

/** Each with the places of its requests in the decision. A topic that a further Sort step splits has all its parts. */
function topicsIn({ flowId }: StoryRun, state: RunState) {
  const topic = (step: string, category: string | null, requests: number[]) => ({
    key: keyOf({ flowId, step, category }),
    category,
    requests,
  });
  if (!state.tasks?.length) {
    const sortings = state.trace.filter((entry) => sorts(entry) && entry.outcome);
    return sortings.map(({ step, category = null }) => topic(step, category, [0]));
  }
  const leaves = [...requestsOf(state).entries()];
  return roundOf(state).flatMap((task) => {
    if (task.role !== "request" || task.sort === undefined) return [];
    const requests = leaves.flatMap(([place, { id }]) => (id.startsWith(task.id) ? place : []));
    return topic(task.sort, task.category, requests);
  });
}

/** The topics that a person took the mail out of: by a new run or, once it was answered, only for the record. */
function missorted(
  { corrections }: Story,
  mail: Received,
  run: StoryRun,
  state: RunState,
  earlier: StoryRun[],
): string[] {
  const { flowId } = run;
  const now = topicsIn(run, state).map(({ key }) => key);
  const corrected = state.trace.flatMap((entry) => (sorts(entry) && entry.rung === "person" ? entry.step : []));
  const left = earlier
    .flatMap((other) => topicsIn(other, other.state))
    .flatMap(({ key }) => (corrected.includes(topicOf(key).step) && !now.includes(key) ? key : []));
  const afterwards = corrections
    .filter(
      ({ messageId, step, category }) => messageId === mail.id && !now.includes(keyOf({ flowId, step, category })),
    )
    .flatMap(({ step }) => now.find((key) => topicOf(key).step === step) ?? []);
  return [...left, ...afterwards];
}

/** The places of the requests whose reply leads straight on to a person, which is known before it is approved. */
function acknowledgements(state: RunState, steps: Map<string, CheckedStep> | undefined): Set<number> {
  const leadsToPerson = (name: string | undefined): boolean => {
    const step = steps?.get(name ?? "");
    if (step?.kind.handsOver) return !step.settings.unlessAnswered;
    return step?.exits.length === 1 && !step.kind.waits && leadsToPerson(step.exits[0]?.next);
  };
  const places = requestsOf(state).flatMap(({ ending }, place) =>
    ending?.status === "answered" && leadsToPerson(ending.next) ? place : [],
  );
  return new Set(places);
}

function causeFor(own: DecidedRequest[], { route, cause }: Decision): Cause | undefined {
  if (route === "workflow") return undefined;
  if (cause === "agent-wanted") return cause;
  return own.find(({ gap }) => gap)?.gap ?? (cause === "upset" ? cause : "other-request");
}

/** Undefined where both had a hand in the reply, since an edit may be of either's part. */
function writerOf(own: DecidedRequest[], { route, requests }: Decision): Writer | undefined {
  if (!own.some(({ by }) => by)) return undefined;
  if (route === "workflow") return route;
  return requests.some(({ by }) => by === "workflow") ? undefined : "agent";
}

function verdictOn(story: Story, mail: Received, next: Received | undefined) {
  const proposed = story.drafts.filter(({ answers, kind, runId }) => answers === mail.id && kind === "reply" && runId);
  const draft = proposed.find(({ status }) => status === "sent" || status === "approved") ?? proposed.at(-1);
  if (!draft) return undefined;
  if (draft.automatic) return "automatic";
  // Discarding a send that failed says nothing about its text.
  if (draft.approvedRevision === null) return tookAPerson(story, mail, next) ? "rejected" : undefined;
  if (draft.decidedBy?.kind !== "person") return undefined;
  return draft.revision === 1 ? "unedited" : "edited";
}
