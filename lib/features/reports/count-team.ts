import { businessMinutesBetween } from "#engine/calendar/business-time.ts";
import type { Calendar } from "#engine/calendar/calendar.ts";
import { receivedIn } from "./count-story.ts";
import { addCounts, dayOf } from "./counts.ts";
import { handOverOf } from "./hand-overs.ts";
import type { Versions } from "./handling.ts";
import { type Exchange, importedExchange, isTracked, leftAt, liveExchange } from "./replies.ts";
import type { Counts } from "./schema.ts";
import { isOutsideReply, type Story } from "./stories.ts";

/** Imported history, and what has come since. */
export type Era = "before" | "after";
export type Work = "written" | "approved" | "other";
/** The senders who are not a person. A person is named by their id. */
export const OTHER_SENDERS = ["automatic", "elsewhere", "token"] as const;

type TeamCountName =
  | `${Era}:${"conversations" | "noReply"}`
  /** Histograms, in business minutes. */
  | `${Era}:${"first" | "last"}:${number}`
  | `target:${"met" | "late" | "overdue"}`
  | `sent:${Work}:${string}`
  /** Mails that a person wrote, and those that people had to take, by their `HandOver` as JSON. */
  | "asked"
  | `handed:${string}`;

type Add = (at: number, name: TeamCountName) => void;

/** Adds to `days`. A conversation belongs to the day of its first mail, and a sent mail to the day when it left. */
export function countTeam(
  days: Record<string, Counts>,
  story: Story,
  { calendar, versions, now }: { calendar: Calendar; versions: Versions; now: number },
): Record<string, Counts> {
  const add: Add = (at, name) => {
    const day = dayOf(at, calendar.timeZone);
    days[day] = addCounts(days[day] ?? {}, { [name]: 1 });
  };
  const [imported, live] = [importedExchange(story), liveExchange(story)];
  if (imported) countTimes("before", imported, true, calendar, add);
  if (live) {
    countTimes("after", live, story.place === "done", calendar, add);
    const dueAt = targetOf(story, live);
    const [repliedAt] = live.replies;
    if (dueAt !== undefined && repliedAt !== undefined)
      add(live.first.receivedAt, repliedAt <= dueAt ? "target:met" : "target:late");
    else if (dueAt !== undefined && dueAt < now) add(live.first.receivedAt, "target:overdue");
  }
  countSent(story, add);
  const received = story.kind === "live" && !story.blocked ? receivedIn(story) : [];
  for (const mail of received) {
    add(mail.receivedAt, "asked");
    const handOver = handOverOf(story, mail, versions);
    if (handOver) add(mail.receivedAt, `handed:${JSON.stringify(handOver)}`);
  }
  return days;
}

/** When an unanswered conversation will miss its target, with nothing else to show for it. */
export function overdueTime(story: Story, now: number): number | undefined {
  const live = story.firstDueAt !== null && story.firstDueAt >= now ? liveExchange(story) : undefined;
  return live?.replies.length === 0 ? targetOf(story, live) : undefined;
}

/** What was closed with no reply owed none. */
function targetOf(story: Story, { first, replies }: Exchange): number | undefined {
  const owed = replies.length > 0 || story.place !== "done";
  return owed && isTracked(story, first) ? (story.firstDueAt ?? undefined) : undefined;
}

function countTimes(era: Era, { first, replies }: Exchange, settled: boolean, calendar: Calendar, add: Add) {
  const from = first.receivedAt;
  // Two digits keep the histogram small, and a time within 5%.
  const until = (to: number) =>
    Number(Math.round(Math.max(0, businessMinutesBetween(calendar, from, to))).toPrecision(2));
  const [firstReply, lastReply] = [replies[0], replies.at(-1)];
  add(from, `${era}:conversations`);
  if (firstReply !== undefined) add(from, `${era}:first:${until(firstReply)}`);
  if (settled) add(from, lastReply === undefined ? `${era}:noReply` : `${era}:last:${until(lastReply)}`);
}

function countSent(story: Story, add: Add) {
  for (const draft of story.drafts) {
    const at = leftAt(story, draft);
    if (at === undefined || draft.kind === "webhook") continue;
    const { automatic, decidedBy, kind, answers, runId } = draft;
    const sender = automatic || !decidedBy ? "automatic" : decidedBy.kind === "person" ? decidedBy.id : "token";
    const work = kind !== "reply" || answers === "" ? "other" : runId === null ? "written" : "approved";
    add(at, `sent:${work}:${sender}`);
  }
  if (story.kind !== "live") return;
  for (const mail of story.messages)
    if (isOutsideReply(mail) && !mail.history) add(mail.receivedAt, "sent:written:elsewhere");
}
