import { type Decision, decide, openRequests } from "#engine/decision/decide.ts";
import { MISSED, stillOpen } from "#engine/decision/explain.ts";
import type { Asked } from "#engine/decision/reading.ts";
import type { Mail } from "#engine/mail/mail.ts";
import type { Problem } from "#platform/base/errors.ts";
import { oneLine } from "#platform/base/text.ts";
import { decisionIn, reasonForPerson } from "./decision.ts";
import type { RunState } from "./run-state.ts";
import { hasReplied, type Request, requestsOf, type Task } from "./tasks.ts";

/** The decision, where a reply can leave a part of the mail open. Any reply settles a single request that had none. */
export function itemised(state: RunState): Decision | undefined {
  const decision = decisionIn(state);
  const partial =
    hasReplied(state) && decision?.requests.some(({ status }) => status === "open" || status === "settled");
  return decision && (decision.requests.length > 1 || partial) ? decision : undefined;
}

/** What keeps the mail in view although a reply has gone. */
export function leftOpen(state: RunState): Problem | undefined {
  const decision = itemised(state);
  return decision && openRequests(decision).length > 0 ? stillOpen(decision) : undefined;
}

/** What was handed on to a run that passed no Sort step, and so never took it up. */
export function passedOver(state: RunState): Problem | undefined {
  if (state.tasks?.length || !state.owed?.length) return undefined;
  const requests = state.owed.map((asked) => ({ ...asked, status: "open", gap: "no-branch" }) as const);
  return stillOpen(decide({ requests, agent: { status: "absent" } }));
}

/** What a run hands on to the one that replaces it when they write again. */
export function handedOn(state: RunState, replyWent: boolean): Pick<RunState, "owed" | "seenTo"> {
  const decision = itemised(state);
  const open = decision && openRequests(decision).map(({ category, quote }) => ({ category, quote }));
  const closed = decision?.requests.flatMap(({ status, quote }) => (status === "open" ? [] : (quote ?? [])));
  return { owed: decisionIn(state) ? open : state.owed, seenTo: replyWent ? closed : state.seenTo };
}

/** The mails for a Sort step. A half-answered one is read again, and its answered half must not count as asked again. */
export function stillToSort(unanswered: Mail[], { seenTo }: RunState): Mail[] {
  const [oldest, ...later] = unanswered;
  if (!oldest || later.length === 0 || !seenTo?.length) return unanswered;
  const rest = (text: string) => seenTo.reduce((left, quote) => left.replace(wrapped(quote), "…"), text);
  return [{ ...oldest, subject: rest(oldest.subject), newText: rest(oldest.newText) }, ...later];
}

/** A quote is on one line, while the mail may break anywhere in it. */
const wrapped = (quote: string) => new RegExp(quote.replace(/[^\p{L}\p{N}\s]/gu, ".").replaceAll(" ", "\\s+"), "u");

/** `places` count the decision's requests. */
export function withSettled(state: RunState, places: number[], settled: boolean): RunState {
  const chosen = new Set<Task>(requestsOf(state).filter((_, place) => places.includes(place)));
  const tasks = state.tasks?.map((task) => (chosen.has(task) ? { ...task, settled: settled || undefined } : task));
  return reviewed({ ...state, tasks });
}

/** Whether the request's words stand in this mail. */
export function isAskedIn({ quote }: Asked, { subject, newText }: Mail): boolean {
  return quote !== undefined && oneLine(`${subject} ${newText}`).includes(quote.replace(/…$/, ""));
}

/** The run without the requests whose mail has left its conversation. Undefined if none would remain. */
export function withoutRequests(state: RunState, gone: (asked: Asked) => boolean): RunState | undefined {
  const before = requestsOf(state);
  const left = before.filter((request) => !gone(request));
  const owed = state.owed?.filter((asked) => !gone(asked));
  if (left.length === before.length) return owed?.length === state.owed?.length ? state : { ...state, owed };
  if (left.length === 0) return undefined;
  const tasks = state.tasks?.flatMap((task): Task | Task[] => {
    if (before.some((request) => request === task && gone(request))) return [];
    const { ending } = task;
    if (ending?.status !== "answered" || !ending.text?.coverage) return task;
    // The agent names what it left open by its place.
    const { coverage } = ending.text;
    const leftOpen = left.flatMap((request, place) =>
      coverage.leftOpen.includes(before.indexOf(request)) ? place : [],
    );
    return { ...task, ending: { ...ending, text: { ...ending.text, coverage: { ...coverage, leftOpen } } } };
  });
  return reviewed({ ...state, tasks, owed });
}

/** Adds requests that a person found only after the reply had gone. No branch runs for them. */
export function withMissed(state: RunState, missed: Asked[]): RunState {
  const { tasks = [] } = state;
  const last = requestsOf(state).at(-1);
  if (!last) return state;
  const { since, round, sort } = last;
  const added = missed.map(
    (asked, place): Request => ({
      ...{ role: "request", id: `missed${tasks.length + place}.`, since, round, sort, ...asked },
      ending: { status: "open", gap: "for-people", problem: MISSED, at: since },
    }),
  );
  return reviewed({ ...state, tasks: tasks.toSpliced(tasks.indexOf(last) + 1, 0, ...added) });
}

/** The machine takes no event once it has ended, so which of its two ends holds is worked out again here. */
function reviewed(state: RunState): RunState {
  if (!hasReplied(state) || (state.value !== "person" && state.value !== "done")) return state;
  const problem = reasonForPerson(state);
  return { ...state, problem, value: problem ? "person" : "done" };
}

/** The requests that the Sort step at this place of the trace stands for, with any that were added since. */
export function askedAt(state: RunState, position: number): Asked[] {
  const { reading, category = null } = state.trace[position] ?? {};
  const own = state.tasks?.flatMap((task) =>
    task.role === "request" && task.since === position + 1 && task.round === task.since ? task : [],
  );
  const found: Asked[] = own?.length ? own : (reading?.requests ?? [{ category }]);
  return found.map(({ category, quote }) => ({ category, quote }));
}

/** The trace as people and programs see it: each step names the place of its request, where there are several. */
export function traceByRequest(state: RunState) {
  const requests = requestsOf(state);
  return state.trace.map(({ task, ...entry }) => {
    const place = task && requests.length > 1 ? requests.findIndex(({ id }) => task.startsWith(id)) : -1;
    return { ...entry, request: place < 0 ? undefined : place };
  });
}
