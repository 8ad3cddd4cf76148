import {
  CHANGES,
  type Change,
  ENDINGS,
  type Ending,
  type TopicCountName,
  type Writer,
} from "#features/reports/count-topics.ts";
import { replyTimes } from "#features/reports/counts.ts";
import type { Cause } from "#features/reports/handling.ts";
import { spendingOf } from "#features/reports/report.ts";
import type { Counts } from "#features/reports/schema.ts";

export type Figures = ReturnType<typeof figuresOf>;

/** One topic's sums, as the screen and the API give them. */
export function figuresOf(counts: Counts) {
  const count = (name: TopicCountName) => counts[name] ?? 0;
  const record = (writer: Writer) => ({ reviewed: count(`reviewed:${writer}`), changed: count(`changed:${writer}`) });
  const causes = Object.entries(counts).flatMap(([name, mails]) =>
    name.startsWith("cause:") ? { cause: name.slice("cause:".length) as Cause, mails } : [],
  );
  return {
    ...spendingOf(count),
    routes: Object.fromEntries(ENDINGS.map((one) => [one, count(`route:${one}`)])) as Record<Ending, number>,
    reviewed: count("reviewed"),
    changed: count("changed"),
    changes: Object.fromEntries(CHANGES.map((one) => [one, count(`change:${one}`)])) as Record<Change, number>,
    /** The replies that each wrote alone. */
    drafts: { workflow: record("workflow"), agent: record("agent") },
    automatic: count("automatic"),
    noReply: count("noReply"),
    agentGaveUp: count("agentGaveUp"),
    /** Why the workflow was not enough, the commonest first. */
    causes: causes.sort((a, b) => b.mails - a.mails),
    /** In milliseconds. */
    medianReply: replyTimes(counts).median,
  };
}
