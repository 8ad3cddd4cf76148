import { type SQL, sql } from "drizzle-orm";
import { PRIORITIES, type Priority } from "#engine/steps/triage.ts";
import { conversations } from "./schema.ts";

// A conversation's `urgency` is its place in the queue as one number, so that a plain index holds the order and a plain
// cursor pages it. Each priority has a band. In a band come the deadlines, then those who wait with none, then the rest.

/** More than any time in milliseconds. */
const ERA = 2 ** 44;
const BAND = 4 * ERA;

const literal = (number: number) => sql.raw(String(number));
const startOf = (priority: Priority) => PRIORITIES.indexOf(priority) * BAND;

const BANDS = sql.raw(PRIORITIES.map((one) => `when '${one}' then ${startOf(one)}`).join(" "));

/** `place` is the one that is being derived with it. */
export const urgencyIn = (place: SQL) => sql`case priority ${BANDS} end
  + case when unanswered = '[]' and hand_over is null and ${place} not in ('approval', 'problem') then ${literal(2 * ERA)} + waiting_since
    else coalesce(due_at, ${literal(ERA)} + waiting_since) end`;

/** The same order, whatever the priority. */
export const byDeadline = sql<number>`(${conversations.urgency} % ${literal(BAND)})`.mapWith(Number);

export function hasPriority(priority: Priority): SQL {
  return sql`${conversations.urgency} between ${literal(startOf(priority))} and ${literal(startOf(priority) + BAND - 1)}`;
}
