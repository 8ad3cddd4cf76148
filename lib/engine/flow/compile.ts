import { createMachine, initialTransition, transition } from "xstate";
import type { Variables } from "#engine/steps/step.ts";
import { type CheckedStep, requireValidFlow } from "./check.ts";
import type { Flow } from "./flow.ts";

/** Where a run stands: the machine's state and the values gathered so far. A null step is the end. */
export interface Snapshot {
  step: string | null;
  variables: Variables;
}

export interface CompiledFlow {
  definition: Flow;
  steps: Map<string, CheckedStep>;
  initial: Snapshot;
  after(snapshot: Snapshot, outcome: string, set: Variables | undefined): Snapshot;
}

const END = "end";

/** Checks a flow and compiles it to a machine that is only ever advanced by pure transitions. */
export function compileFlow(input: unknown): CompiledFlow {
  const { flow, steps } = requireValidFlow(input);
  // States and events are numbered, because XState gives meaning to dots, stars and hashes in names.
  const names = [...steps.keys()];
  const states = new Map(names.map((name, position) => [name, `step${position}`]));
  const namesByState = new Map<unknown, string>(names.map((name, position) => [`step${position}`, name]));
  const stateOf = (name: string | null | undefined) => states.get(name ?? "") ?? END;
  const machine = createMachine({
    initial: stateOf(flow.start),
    options: { maxIterations: 100 },
    states: {
      [END]: { type: "final" },
      ...Object.fromEntries(
        [...steps].map(([name, { exits }]) => [
          stateOf(name),
          {
            on: Object.fromEntries(exits.map(({ next }, position) => [`exit${position}`, stateOf(next)])),
          },
        ]),
      ),
    },
  });
  const stepAt = ({ value }: { value: unknown }) => namesByState.get(value) ?? null;

  function follow(step: string | null, outcome: string): string | null {
    const position = steps.get(step ?? "")?.exits.findIndex((exit) => exit.outcome === outcome) ?? -1;
    if (position < 0) throw new Error(`The step "${step}" has no outcome "${outcome}"`);
    return stepAt(transition(machine, machine.resolveState({ value: stateOf(step) }), { type: `exit${position}` })[0]);
  }

  // A transition is pure, and costs more than the rest of a quick step, so each is worked out once.
  const followed = new Map<string, string | null>();
  return {
    definition: flow,
    steps,
    initial: { step: stepAt(initialTransition(machine)[0]), variables: {} },
    after({ step, variables }, outcome, set) {
      const key = `${stateOf(step)} ${outcome}`;
      if (!followed.has(key)) followed.set(key, follow(step, outcome));
      return { step: followed.get(key) ?? null, variables: { ...variables, ...set } };
    },
  };
}
