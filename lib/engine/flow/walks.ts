import type { CheckedStep } from "./check.ts";
import type { RunContext } from "./run-state.ts";

/** A run's way through the canvas: its steps in order or, where it has taken several branches, each stretch alone. */
export type Walks = string[] | string[][];

export function walksOf({ trace, tasks = [] }: RunContext, steps: Map<string, CheckedStep>): Walks {
  const passed = trace.map(({ step }) => step);
  if (trace.every(({ task }) => task === undefined)) return passed;
  const links = exitsTaken({ trace, tasks }, steps).flatMap(({ step, next }) =>
    next !== undefined && passed.includes(next) ? [[step, next]] : [],
  );
  return [...passed.flatMap((step) => (links.some((link) => link.includes(step)) ? [] : [[step]])), ...links];
}

export const stretchesOf = (walks: Walks) => (Array.isArray(walks[0]) ? walks : [walks]) as string[][];

/** A Sort step is left once for each request, and by Otherwise for the agent that takes over. */
function exitsTaken({ trace, tasks = [] }: Pick<RunContext, "trace" | "tasks">, steps: Map<string, CheckedStep>) {
  const drawn = tasks.some(({ ending }) => ending?.status === "open" && ending.agent);
  return trace.flatMap(({ step, outcome }) => {
    const { kind, exits = [] } = steps.get(step) ?? {};
    const own = tasks.flatMap((task) => (task.role === "request" && task.sort === step ? task : []));
    const taken = exits.filter((exit) => {
      if (!kind?.sorts) return exit.outcome === outcome;
      if (own.some(({ category, start }) => category === exit.category && start !== undefined)) return true;
      return exit.category === null && !drawn && tasks.some(({ role, start }) => role === "take-over" && start);
    });
    return taken.map(({ next }) => ({ step, next }));
  });
}
