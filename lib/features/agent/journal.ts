import { and, eq } from "drizzle-orm";
import { findRun, runById } from "#core/conversations/rows.ts";
import type { Run } from "#core/runs/schema.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { SECOND } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { defineJob } from "#platform/jobs/jobs.ts";
import { type AgentEvent, agentEvents } from "./schema.ts";

export type EventOf<Type extends AgentEvent["type"]> = Extract<AgentEvent, { type: Type }>;
type NewEvent = AgentEvent extends infer Event ? (Event extends unknown ? Omit<Event, "at"> : never) : never;

export interface Journal {
  events: AgentEvent[];
  /** Resolves once the event is durable. Throws `run-moved-on` if new mail or a person has ended the run. */
  append(event: NewEvent): Promise<void>;
}

/** For a dry run. */
export function memoryJournal(): Journal {
  const events: AgentEvent[] = [];
  return { events, append: async (event) => void events.push({ ...event, at: Date.now() }) };
}

export async function storedJournal(store: Store, runId: string): Promise<Journal> {
  const run = await runById(store, runId);
  if (run.status !== "working") throw movedOn();
  const visit = currentVisit(run);
  const events = (await eventRows(store, runId, visit)).map(({ event }) => event);
  return {
    events,
    async append(added) {
      const event = { ...added, at: Date.now() };
      const stillOurs = await store.transaction(async () => {
        const now = await findRun(store, runId);
        // What has happened stays on record even so, but nothing new may begin.
        const keep = now?.turn === run.turn || (now?.status === "superseded" && isPast(event));
        // A second worker on the same run fails here, on the unique position.
        if (keep) await storeEvents(store, run, visit, events.length, [event]);
        return now?.turn === run.turn;
      }, run.mailboxId);
      if (!stillOurs) throw movedOn();
      events.push(event);
    },
  };
}

export function currentVisit({ state }: Run): number {
  return state.trace.length - 1;
}

export function eventRows(store: Store, runId: string, visit?: number) {
  return store.db
    .select()
    .from(agentEvents)
    .where(and(eq(agentEvents.runId, runId), visit === undefined ? undefined : eq(agentEvents.visit, visit)))
    .orderBy(agentEvents.visit, agentEvents.position);
}

export async function storeEvents(
  store: Store,
  { id: runId, conversationId }: Pick<Run, "id" | "conversationId">,
  visit: number,
  firstPosition: number,
  events: AgentEvent[],
): Promise<void> {
  const rows = events.map((event, index) => {
    return { id: newId(), runId, conversationId, visit, position: firstPosition + index, type: event.type, event };
  });
  await store.insertAll(agentEvents, rows);
  const last = events.at(-1);
  if (last?.type === "decision" && last.approved) await checkCallLater(store, { runId, visit, call: last.call });
  if (last?.type === "result" && last.action)
    await callCheck.enqueue(store, { runId, visit, call: last.call, ended: true });
  await store.publish("progress", runId);
}

export type CallToCheck = { runId: string; visit: number; call: string; ended?: true };

/** Looks at what became of an approved call. It is stored with the approval, and so outlives the run. */
export const callCheck = defineJob<CallToCheck>("check-call");

export function checkCallLater(store: Store, check: CallToCheck): Promise<void> {
  return callCheck.enqueue(store, check, Date.now() + 2 * SECOND);
}

export function ofType<Type extends AgentEvent["type"]>(events: AgentEvent[], type: Type): EventOf<Type>[] {
  return events.filter((event): event is EventOf<Type> => event.type === type);
}

/** What the journal holds of one type about a call. */
export function eventOn<Type extends AgentEvent["type"]>(events: AgentEvent[], type: Type, call: string | undefined) {
  return ofType(events, type).find((event) => "call" in event && event.call === call);
}

export function after(events: AgentEvent[], ...types: AgentEvent["type"][]): AgentEvent[] {
  return events.slice(events.findLastIndex(({ type }) => types.includes(type)) + 1);
}

export function movedOn(): SortroomError {
  return new SortroomError("conflict", {
    code: "run-moved-on",
    message: "This run no longer waits for a decision.",
    remedy: "Open the conversation to see where it stands.",
  });
}

function isPast({ type }: AgentEvent): boolean {
  return type !== "started" && type !== "request" && type !== "end";
}
