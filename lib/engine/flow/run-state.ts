import type { Asked } from "#engine/decision/reading.ts";
import { type Report, RUNGS, type Rung, type Variables } from "#engine/steps/step.ts";
import type { Problem } from "#platform/base/errors.ts";
import type { Usage } from "#platform/models/receipt.ts";
import { ownVariables, type Task, takeOverOf, tasksAt } from "./tasks.ts";

export interface TraceEntry extends Report {
  step: string;
  kind: string;
  rung: Rung;
  at: number;
  /** Missing while the step is under way, and where the run stopped at it. */
  outcome?: string;
  /** The id of the task that it belongs to, where the run has several. */
  task?: string;
}

export interface Wait {
  until: number;
  onTime: string;
  onAnswer?: string;
}

/** The machine's context. */
export interface RunContext {
  variables: Variables;
  trace: TraceEntry[];
  /** From the first Sort step on. */
  tasks?: Task[];
  /** The length of the trace when the requests got their reply. */
  repliedAt?: number;
  /** A person gave the mail to the agent. */
  agentWanted?: boolean;
  /** What an earlier run left open when they wrote again. */
  owed?: Asked[];
  /** The words of the oldest unanswered mail that a partial reply has seen to. */
  seenTo?: string[];
  /** Why it asks, or why a person has it. */
  problem?: Problem;
  wait?: Wait;
  /** The failures of the slow part so far. */
  retry?: { problem: Problem; attempts: number; at: number };
  /** A person's wish for the steps that are being redone. */
  note?: string;
  /** Something went out before the redo, so nothing more goes unless a person says so. */
  askFirst?: boolean;
  /** It began on imported mail, so nothing of it goes by itself. */
  fromHistory?: boolean;
  /** The ids of the mails that it has handled besides its newest. What it labels or moves, it does to these too. */
  earlierMails?: string[];
  /** A person asked for this very run. */
  byPerson?: boolean;
  /** How many of its sender's mails had slow work in the day before this one's began. */
  paidBefore?: number;
  /** How often this mail was taken up again by itself after the model had failed. */
  resumed?: number;
}

type StepPhase = "running" | "working" | "waiting" | "asking" | "delivering";
type Phase = StepPhase | "done" | "person" | "deciding";
/** The machine's state value, such as `{ "step:sort": "working" }`. */
export type RunValue = "done" | "person" | "deciding" | "delivering" | Record<string, StepPhase>;

/** All of the machine's snapshot that must be stored. */
export type RunState = RunContext & { value: RunValue };

/** The prefix keeps a step's state apart from the machine's own, whatever its name. */
const STEP = "step:";
export const stateKey = (step: string) => STEP + step;

export function stepOf({ value }: RunState): string {
  return Object.keys(value)[0]?.slice(STEP.length) ?? "";
}

export function phaseOf({ value }: RunState): Phase {
  return typeof value === "string" ? value : (Object.values(value)[0] ?? "done");
}

export const NO_USAGE: Usage = { calls: 0, inputTokens: 0, outputTokens: 0, cost: 0 };

export function addUsage(a: Usage, b: Usage = NO_USAGE): Usage {
  return {
    calls: a.calls + b.calls,
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    cost: a.cost === null || b.cost === null ? null : a.cost + b.cost,
  };
}

export function highestRung(trace: Pick<TraceEntry, "rung">[]): Rung {
  return RUNGS.findLast((rung) => trace.some((entry) => entry.rung === rung)) ?? "rule";
}

export function lastCategory(trace: TraceEntry[]): string | null {
  return trace.findLast((entry) => entry.category !== undefined)?.category ?? null;
}

/** A step that pauses keeps one entry, which its later results complete. */
export function recorded(
  trace: TraceEntry[],
  place: Pick<TraceEntry, "step" | "kind" | "at" | "task">,
  { rung, outcome, category, reading, heedsMood, set, detail, usage }: Report & { outcome?: string },
): TraceEntry[] {
  const last = trace.at(-1);
  const begun = last?.step === place.step && last.task === place.task && last.outcome === undefined ? last : undefined;
  const entry = {
    ...place,
    rung: rung ?? begun?.rung ?? "rule",
    outcome,
    category,
    reading,
    heedsMood,
    set,
    detail: detail ?? begun?.detail,
    usage: usage ? addUsage(usage, begun?.usage) : begun?.usage,
  };
  return begun ? trace.with(-1, entry) : [...trace, entry];
}

export function summarise({ trace }: RunState, { type }: Halt) {
  return {
    rung: type === "person" ? type : highestRung(trace),
    category: lastCategory(trace),
    usage: trace.reduce((total, entry) => addUsage(total, entry.usage), NO_USAGE),
  };
}

/** The run as it was just before the trace's entry at `position`. */
export function rewind({ trace, tasks, repliedAt = Infinity, agentWanted }: RunState, position: number): RunState {
  const then = {
    trace: trace.slice(0, position),
    tasks: tasksAt(tasks, position),
    repliedAt: repliedAt <= position ? repliedAt : undefined,
  };
  return {
    ...then,
    value: { [stateKey(trace[position]?.step ?? "")]: "running" },
    variables: ownVariables(then),
    agentWanted: takeOverOf(then) && agentWanted,
  };
}

export function outcomeOf({ type }: Halt, drafts: { automatic: boolean; partial?: boolean }[]) {
  if (drafts.some(({ partial }) => partial)) return "person";
  if (drafts.length > 0) return drafts.every(({ automatic }) => automatic) ? "send" : "draft";
  if (type === "person" || type === "ask") return "person";
  return type === "done" ? type : "waiting";
}

/** Why a run is not moving, as the API words it. It is read off the machine's state, and decides nothing there. */
export type Halt =
  | { type: "done" | "delivery" }
  | { type: "person" | "ask"; problem: Problem }
  | { type: "work"; retry?: RunContext["retry"] }
  | ({ type: "wait" } & Wait);

export function haltOf(state: RunState): Halt {
  const { value, problem, wait, retry } = state;
  if (problem) return { type: value === "person" ? value : "ask", problem };
  if (wait) return { type: "wait", ...wait };
  if (value === "done") return { type: value };
  return phaseOf(state) === "working" ? { type: "work", retry } : { type: "delivery" };
}

export const problemOf = ({ halt }: { halt: Halt }) => ("problem" in halt ? halt.problem : undefined);
