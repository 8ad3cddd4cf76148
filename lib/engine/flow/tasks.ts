import type { Gap } from "#engine/decision/decide.ts";
import type { Asked } from "#engine/decision/reading.ts";
import type { Proposal, Report, Variables } from "#engine/steps/step.ts";
import { variablesAfter } from "#engine/steps/step.ts";
import type { Problem } from "#platform/base/errors.ts";

/**
 * A walk through a part of the flow: a request's branch up to its reply, the way to the agent, or what follows a reply
 * once the joint one has gone. A run takes its tasks in turn. `since` and `at` are lengths of the trace, so that a
 * rewind can take them back.
 */
export type Task = {
  /** It begins with the id of the task that it came from, whose part of the trace it shares. */
  id: string;
  since: number;
  /** The `since` of the first requests. A Sort step after a reply begins another round. */
  round: number;
  start?: string;
  ending?: Ending & { at: number };
} & ({ role: "take-over" } | ({ role: "request" | "sequel"; sort?: string; settled?: boolean } & Asked));

export type Request = Task & { role: "request" };

export type Ending =
  | /** With no text, the reply was proposed on its own. If `sent`, it went before the agent was given the rest. */
  { status: "answered"; step: string; text?: Proposal; next?: string; sent?: true }
  | { status: "closed" }
  | /** Another Sort step split it into new requests. */ {
      status: "sorted";
    } /** `next` follows a template that was not sent again. */
  | { status: "open"; gap: Gap; problem?: Problem; agent?: string; next?: string };

/** The id of the take-over, which sees what every branch found. */
export const WHOLE_MAIL = "*";

interface Context<Entry = Report & { task?: string }> {
  trace: Entry[];
  tasks?: Task[];
  repliedAt?: number;
}

export const currentTask = ({ tasks }: Context) => tasks?.find(({ ending }) => !ending);

/** The latest round's tasks are first in the list. */
export function roundOf({ tasks = [] }: Context): Task[] {
  return tasks.filter(({ round }) => round === tasks[0]?.round);
}

export function requestsOf(context: Context): Request[] {
  return roundOf(context).filter(
    (task): task is Request => task.role === "request" && task.ending?.status !== "sorted",
  );
}

export const isRoundWorked = (context: Context) => roundOf(context).every(({ ending }) => ending);

export const takeOverOf = (context: Context) => roundOf(context).find(({ role }) => role === "take-over");

export function hasReplied({ tasks, repliedAt = -1 }: Context): boolean {
  return repliedAt >= (tasks?.[0]?.round ?? 0);
}

export function withEnding(context: Context, ending: Ending): Task[] | undefined {
  const current = currentTask(context);
  const at = context.trace.length;
  return context.tasks?.map((task) => (task === current ? { ...task, ending: { ...ending, at } } : task));
}

/** Where a run has one request, its whole trace is that request's, and no entry needs a mark. */
export function markOf(context: Context): string | undefined {
  return (context.tasks?.length ?? 0) > 1 ? currentTask(context)?.id : undefined;
}

/** The steps that the current task has come through. One branch must not see what another found. */
export function ownTrace<Entry extends Report & { task?: string }>(context: Context<Entry>): Entry[] {
  const id = markOf(context);
  if (id === undefined || id.startsWith(WHOLE_MAIL)) return context.trace;
  const round = currentTask(context)?.round ?? 0;
  return context.trace.filter(({ task }, position) => task === undefined || position < round || id.startsWith(task));
}

export function ownVariables(context: Context): Variables {
  const variables = variablesAfter(ownTrace(context));
  // The trace knows only the main request's category.
  const id = currentTask(context)?.id ?? "";
  const category = context.tasks
    ?.flatMap((task) => (task.role !== "take-over" && id.startsWith(task.id) ? (task.category ?? []) : []))
    .at(-1);
  return category === undefined ? variables : { ...variables, category: { value: category, origin: "template" } };
}

/** The tasks as they stood when the trace was this long. */
export function tasksAt(tasks: Task[] | undefined, length: number): Task[] | undefined {
  return tasks
    ?.filter(({ since }) => since <= length)
    .map((task) => (task.ending && task.ending.at > length ? { ...task, ending: undefined } : task));
}
