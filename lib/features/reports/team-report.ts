import { and, count, isNotNull, like } from "drizzle-orm";
import { assigneeOf, assignees } from "#core/conversations/assignees.ts";
import { conversations, IN_QUEUE } from "#core/conversations/schema.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import type { Call } from "#core/operations/operation.ts";
import { users } from "#core/operations/schema.ts";
import { drawnAt } from "#engine/flow/calls.ts";
import { liveVersion } from "#features/flows/flow-drafts.ts";
import { readableFlow } from "#features/flows/operations/access.ts";
import { isAwake } from "#features/inbox/operations/views.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { type Era, OTHER_SENDERS, type Work } from "./count-team.ts";
import { addCounts, countsUnder, percentiles } from "./counts.ts";
import type { HandOver } from "./hand-overs.ts";
import { daysSince, lastDays } from "./report.ts";
import { type Counts, dailyCounts } from "./schema.ts";

const REASONS_SHOWN = 8;

/** How the team did in the last `days` days. Times are in business minutes. */
export async function teamReport(call: Call, boxes: Mailbox[], days: number) {
  const { store } = call;
  const { from, to } = lastDays(boxes, days);
  const ids = boxes.map(({ id }) => id);
  const sums = sumOf(
    await store.db.select({ counts: dailyCounts.counts }).from(dailyCounts).where(daysSince(from, boxes)),
  );
  const { "target:met": met = 0, "target:late": late = 0, "target:overdue": overdue = 0 } = sums;
  return {
    from,
    to,
    ...serviceIn("after", sums),
    targets: { set: boxes.some(({ settings }) => settings.replyTargets?.length), met, late, overdue },
    load: await loadIn(store, ids, sums),
    handOvers: await handOversIn(call, sums),
    before: await importedIn(store, ids),
  };
}

const sumOf = (rows: { counts: Counts }[]) => rows.reduce<Counts>((sum, { counts }) => addCounts(sum, counts), {});
const total = (entries: [string, number][]) => entries.reduce((sum, [, amount]) => sum + amount, 0);

function serviceIn(era: Era, sums: Counts) {
  const first = countsUnder(sums, `${era}:first:`);
  const { [`${era}:conversations`]: all = 0, [`${era}:noReply`]: noReply = 0 } = sums;
  return {
    conversations: all,
    /** Closed with no reply; in imported history, with none to be found. */
    noReply,
    unanswered: all - total(first) - noReply,
    firstReply: { ...percentiles(first), withinHour: total(first.filter(([minutes]) => Number(minutes) <= 60)) },
    resolution: percentiles(countsUnder(sums, `${era}:last:`)),
  };
}

/** All of the imported history, whatever the period. Null if there is none. */
async function importedIn(store: Store, mailboxIds: string[]) {
  const { mailboxId, day, counts } = dailyCounts;
  const rows = await store.db
    .select({ mailboxId, day, counts })
    .from(dailyCounts)
    .where(and(among(mailboxId, mailboxIds), like(counts, '%"before:conversations"%')))
    .orderBy(day);
  const [first, last] = [rows[0], rows.at(-1)];
  if (!first || !last) return null;
  const mailboxesWithout = mailboxIds.length - new Set(rows.map((row) => row.mailboxId)).size;
  return { from: first.day, to: last.day, mailboxesWithout, ...serviceIn("before", sumOf(rows)) };
}

type Who = "person" | "former" | "nobody" | (typeof OTHER_SENDERS)[number];
type Load = { who: Who; id: string | null; name: string | null; open: number } & Record<Work, number>;

/** People come first, the busiest at the top. */
async function loadIn(store: Store, mailboxIds: string[], sums: Counts): Promise<Load[]> {
  const everybody = await store.db.select({ id: users.id, name: users.name }).from(users);
  const rows = new Map<string, Load>();
  function rowOf(key: string): Load {
    const person = everybody.find(({ id }) => id === key);
    const who = person ? "person" : ([...OTHER_SENDERS, "nobody" as const].find((one) => one === key) ?? "former");
    const { id = null, name = null } = person ?? {};
    const row = rows.get(id ?? who) ?? { who, id, name, written: 0, approved: 0, other: 0, open: 0 };
    rows.set(id ?? who, row);
    return row;
  }
  for (const work of ["written", "approved", "other"] as const)
    for (const [sender, mails] of countsUnder(sums, `sent:${work}:`)) rowOf(sender)[work] += mails;

  const { assigneeId, mailboxId } = conversations;
  const waits = and(IN_QUEUE, among(mailboxId, mailboxIds), isAwake());
  const people = await assignees(store);
  const assigned = await store.db
    .select({ assigneeId, mailboxId, open: count() })
    .from(conversations)
    .where(and(isNotNull(assigneeId), waits))
    .groupBy(assigneeId, mailboxId);
  let unassigned = await store.db.$count(conversations, waits);
  for (const group of assigned) {
    const holder = assigneeOf(group, people);
    if (!holder) continue;
    rowOf(holder).open += group.open;
    unassigned -= group.open;
  }
  if (unassigned > 0) rowOf("nobody").open = unassigned;

  const order: Who[] = ["person", "former", ...OTHER_SENDERS, "nobody"];
  const sent = ({ written, approved, other }: Load) => written + approved + other;
  return [...rows.values()].sort(
    (a, b) => order.indexOf(a.who) - order.indexOf(b.who) || sent(b) - sent(a) || b.open - a.open,
  );
}

async function handOversIn(call: Call, sums: Counts) {
  const all = countsUnder(sums, "handed:").sort(([a, one], [b, other]) => other - one || (a < b ? -1 : 1));
  const reasons = [];
  for (const [key, mails] of all.slice(0, REASONS_SHOWN)) {
    const { cause, flowId, step, category }: HandOver = JSON.parse(key);
    const flow = flowId === null ? undefined : await readableFlow(call, flowId);
    const live = flow && (await liveVersion(call.store, flow.id));
    const drawn = live && step !== null ? drawnAt(live.definition, step).step : "";
    reasons.push({
      cause,
      category,
      mails,
      flow: flow ? { id: flow.id, name: flow.name } : null,
      /** Where the editor shows it. Null once the published flow has no such step. */
      step: live && Object.hasOwn(live.definition.steps, drawn) ? drawn : null,
    });
  }
  return { mails: total(all), of: sums.asked ?? 0, reasons };
}
