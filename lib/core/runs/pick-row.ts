import { and, eq, isNotNull } from "drizzle-orm";
import { drafts } from "#core/outbox/schema.ts";
import { agreesWith, choiceIn, withRow } from "#engine/steps/found-rows.ts";
import { invalid } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import { redoFrom } from "./redo.ts";
import { type Run, runs } from "./schema.ts";
import type { PortsFor } from "./scope.ts";

/**
 * Goes on with one of the rows that the look-up at `position` found. The row is named by its place among those, which
 * came through ports bound to the conversation's address, so no caller can bring in another's.
 */
export async function pickRow(store: Store, run: Run, position: number, place: number, portsFor: PortsFor) {
  const { trace } = run.state;
  const entry = trace[position];
  const choice = choiceIn(entry?.set);
  const row = choice?.rows[place];
  if (!entry || !choice || !row)
    throw invalid(
      "no-such-row",
      "The look-up at that step did not find such a row.",
      "Pick one of the rows that it found.",
    );
  const set = { ...entry.set, [choice.name]: withRow(choice.variable, row) };

  const sent = await store.db
    .select({ step: drafts.step, state: runs.state })
    .from(drafts)
    .innerJoin(runs, eq(runs.id, drafts.runId))
    .where(
      and(eq(drafts.conversationId, run.conversationId), eq(drafts.answers, run.messageId), isNotNull(drafts.sentAt)),
    )
    .orderBy(drafts.id);
  const sentAt = trace.map(({ step }, at) => (at > position ? sent.findLast((one) => one.step === step) : undefined));
  const onwards = sentAt.findLastIndex(Boolean) + 1;
  // What has left since the look-up is not done again if all that was known of the row then is true of this one.
  const holds = ({ state }: Pick<Run, "state">) => {
    const known = state.trace[position]?.set?.[choice.name];
    return known !== undefined && agreesWith(known, row);
  };
  const stands = onwards > 0 && onwards < trace.length && sentAt.every((one) => !one || holds(one));
  const from = stands
    ? { position: onwards, trace: trace.with(position, { ...entry, set }) }
    : { position, result: { outcome: "next", set, detail: entry.detail } };
  return redoFrom(store, { runId: run.id, ...from }, portsFor);
}
