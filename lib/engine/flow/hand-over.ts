import { stepKind } from "#engine/steps/kinds.ts";
import { person } from "#engine/steps/person.ts";
import type { Say } from "#platform/base/phrase.ts";
import { drawnAt, expanded } from "./calls.ts";
import type { Flow, FlowStep } from "./flow.ts";
import { stepOf } from "./flow.ts";
import { mapLinks } from "./links.ts";
import { outlinesOf } from "./outline.ts";
import { freeName, withValue } from "./settings.ts";
import { asSwitched, type Departure, type OpenPath, openPaths, unansweredExits } from "./unanswered.ts";

const HAND_OVER: FlowStep = { kind: person.kind, unlessAnswered: true };

/**
 * Completes an edit, so that it closes no mail by accident. A path that it leaves with no reply gets a hand-over, and
 * one that it makes needless goes again. A path that was open before is left for its author to decide.
 */
export function keepHandOver(before: Flow, edited: Flow, say?: Say): Flow {
  if (edited === before) return before;
  const [was, is] = [survey(expanded(before)), survey(expanded(edited))];
  const needless = [...was.needed].filter((name) => isHandOver(stepOf(edited, name)) && !is.needed.has(name));
  const known = new Set(was.paths.flatMap(was.namesOf));
  const opened = is.paths.filter((path) => !is.namesOf(path).some((name) => known.has(name)));
  let flow = withoutSteps(edited, needless);
  const ends = opened.map(({ end }) => drawnAt(edited, end.step, end.exit.path));
  for (const { step, path } of new Map(ends.map((end) => [JSON.stringify(end), end])).values()) {
    // It ends inside a called flow, where only that flow's author can add a step.
    if (!path) continue;
    const name = freeName(say?.(person.title) ?? person.title, Object.keys(flow.steps));
    flow = withValue(withValue(flow, ["steps", name], { ...HAND_OVER }), ["steps", step, ...path], name);
  }
  return flow;
}

/** The exits whose mail must not just end: it has no reply yet, or an exit on its way would have given it to a person. */
export function exitsOwingAnswer(flow: Flow, steps = asSwitched(outlinesOf(flow))): Departure[] {
  return unansweredExits(flow.start, steps, ({ unconnected }) => unconnected !== undefined);
}

/** One with a note is somebody's own step. */
export function isHandOver(step: FlowStep | undefined): boolean {
  return stepKind(step?.kind)?.handsOver === true && step?.unlessAnswered === true && !step.note;
}

function survey(flow: Flow) {
  const drawn = outlinesOf(flow);
  const steps = asSwitched(drawn);
  // A branch that is switched off keeps its hand-over, for when it is switched on again.
  const owing = exitsOwingAnswer(flow, drawn);
  const targets = [flow.start, ...owing.flatMap(({ exit }) => (exit.unconnected ? [] : (exit.next ?? [])))];
  return {
    paths: openPaths(flow.start, steps, exitsOwingAnswer(flow, steps)),
    needed: new Set(targets.filter((name) => isHandOver(stepOf(flow, name)))),
    /** A branch is known by its words, and through a renaming by its place among as many steps and exits. */
    namesOf({ from }: OpenPath): string[] {
      if (!from) return ["start"];
      const exits = steps.get(from.step)?.exits ?? [];
      const place = [[...steps.keys()].indexOf(from.step), steps.size, exits.indexOf(from.exit), exits.length];
      return [JSON.stringify([from.step, from.exit.label?.en]), place.join()];
    },
  };
}

function withoutSteps(flow: Flow, names: string[]): Flow {
  if (names.length === 0) return flow;
  const kept = Object.entries(flow.steps).filter(([name]) => !names.includes(name));
  const unlink = (next: string) => (names.includes(next) ? undefined : next);
  return { ...flow, steps: Object.fromEntries(kept.map(([name, step]) => [name, mapLinks(step, unlink)])) };
}
