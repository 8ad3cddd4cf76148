import { expansionOf } from "#engine/flow/calls.ts";
import type { CheckedStep } from "#engine/flow/check.ts";
import type { Flow } from "#engine/flow/flow.ts";
import { outlineOf } from "#engine/flow/outline.ts";
import { highestRung, type TraceEntry } from "#engine/flow/run-state.ts";
import { RUNGS } from "#engine/steps/step.ts";
import { exitsOf, stepNamed } from "../_graph/exits.ts";

// The engine knows only the steps inside a call, and the canvas only the call.

type Visit = Pick<TraceEntry, "step" | "outcome" | "rung" | "reading" | "task">;

/** A mail's way, with a call in place of each step inside it. */
export function drawnPath(flow: Flow, path: Visit[]): Visit[] {
  const { flow: whole, inner } = expansionOf(flow);
  return path.map((visit) => {
    const { call, back } = inner.get(visit.step) ?? {};
    if (call === undefined) return visit;
    const exit = exitsOf(stepNamed(whole, visit.step)).find(({ outcome }) => outcome === visit.outcome);
    const rung = highestRung(path.filter(({ step }) => inner.get(step)?.call === call));
    return { step: call, outcome: back?.get(JSON.stringify(exit?.path))?.outcome, rung, task: visit.task };
  });
}

/** What a card says of its step. Nothing, while its settings are not valid. */
export function faceOf(flow: Flow, name: string, checked: Map<string, CheckedStep>) {
  const { inner, starts } = expansionOf(flow);
  const drawn = stepNamed(flow, name);
  const step = drawn && starts.has(name) ? outlineOf(drawn) : checked.get(name);
  const within = starts.has(name) ? [...checked].flatMap(([one, it]) => (inner.get(one)?.call === name ? it : [])) : [];
  const rungs = (step ? [step, ...within] : []).flatMap(({ kind, settings }) => kind.rungs(settings));
  return { summary: step?.kind.summary(step.settings), rungs: RUNGS.filter((rung) => rungs.includes(rung)) };
}
