import type { DecidedRequest, Decision } from "#engine/decision/decide.ts";
import type { RunState } from "#engine/flow/run-state.ts";
import { requestsOf, roundOf } from "#engine/flow/tasks.ts";
import { sorts } from "#engine/steps/kinds.ts";
import { callsFor, costOf, type Received, receivedIn, replyTimeOf, tookAPerson } from "./count-story.ts";
import { addCounts, dayOf, replyTimeName } from "./counts.ts";
import { type Cause, causeFor, handlingOf, type Versions } from "./handling.ts";
import type { Counts, TopicCounts } from "./schema.ts";
import type { Story } from "./stories.ts";

/** `acknowledged` is a reply after which the flow still hands the mail to a person. */
export const ENDINGS = ["workflow", "acknowledged", "agent", "person"] as const;
export type Ending = (typeof ENDINGS)[number];

export const CHANGES = ["edited", "rejected", "recategorised", "given-to-agent"] as const;
export type Change = (typeof CHANGES)[number];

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
