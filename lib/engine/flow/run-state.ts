import { type Report, RUNGS, type Rung } from "#engine/steps/step.ts";
import type { Problem } from "#platform/base/errors.ts";
import type { Usage } from "#platform/models/receipt.ts";
import type { Snapshot } from "./compile.ts";

export interface TraceEntry extends Report {
  step: string;
  kind: string;
  rung: Rung;
  at: number;
  /** Missing while the step is under way, and where the run stopped at it. */
  outcome?: string;
}

export interface RunState {
  snapshot: Snapshot;
  trace: TraceEntry[];
  /** A person's wish for the steps that are being redone. */
  note?: string;
  /** Something went out before the redo, so nothing more goes unless a person says so. */
  askFirst?: boolean;
  /** A person asked for this very run. */
  byPerson?: boolean;
  /** How many of its sender's mails had slow work in the day before this one's began. */
  paidBefore?: number;
  /** How often this mail was taken up again by itself after the model had failed. */
  resumed?: number;
}

/** Why a run is not moving. */
export type Halt =
  | { type: "done" }
  | { type: "person"; problem: Problem }
  /** The current step's slow part is due; `retry` tells of earlier failures. */
  | { type: "work"; retry?: { problem: Problem; attempts: number; at: number } }
  | { type: "wait"; until: number; onTime: string; onAnswer?: string }
  /** It goes on once the draft that it proposed has been sent. */
  | { type: "delivery" }
  | { type: "ask"; problem: Problem };

export const NO_USAGE: Usage = { calls: 0, inputTokens: 0, outputTokens: 0, cost: 0 };

export function addUsage(a: Usage, b: Usage = NO_USAGE): Usage {
  return {
    calls: a.calls + b.calls,
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    cost: a.cost === null || b.cost === null ? null : a.cost + b.cost,
  };
}

export function highestRung(trace: TraceEntry[]): Rung {
  return RUNGS.findLast((rung) => trace.some((entry) => entry.rung === rung)) ?? "rule";
}

export function summarise({ trace }: RunState, halt: Halt): { rung: Rung; category: string | null; usage: Usage } {
  return {
    rung: halt.type === "person" ? "person" : highestRung(trace),
    category: trace.findLast((entry) => entry.category !== undefined)?.category ?? null,
    usage: trace.reduce((total, entry) => addUsage(total, entry.usage), NO_USAGE),
  };
}

/** The state as it was just before the trace's entry at `position`. */
export function rewind({ trace }: RunState, position: number): RunState {
  const kept = trace.slice(0, position);
  const variables = Object.assign({}, ...kept.map((entry) => entry.set));
  return { snapshot: { step: trace[position]?.step ?? null, variables }, trace: kept };
}

export function outcomeOf(
  halt: Halt,
  drafts: { automatic: boolean }[],
): "draft" | "send" | "person" | "done" | "waiting" {
  if (drafts.length > 0) return drafts.every(({ automatic }) => automatic) ? "send" : "draft";
  if (halt.type === "person" || halt.type === "ask") return "person";
  return halt.type === "done" ? "done" : "waiting";
}

export type Phase = "working" | "waiting" | "asking" | "delivering" | "done" | "person";
const PHASES = { work: "working", wait: "waiting", ask: "asking", delivery: "delivering" } as const;

export function phaseOf({ halt }: { halt: Halt }): Phase {
  return halt.type === "done" || halt.type === "person" ? halt.type : PHASES[halt.type];
}

export function problemOf({ halt }: { halt: Halt }): Problem | undefined {
  return "problem" in halt ? halt.problem : undefined;
}
