import { assign, initialTransition, setup, transition } from "xstate";
import type { Variables } from "../steps/step.ts";
import { type CheckedStep, requireValidFlow } from "./check.ts";
import type { Flow } from "./flow.ts";

/** Where a run stands: XState's state value and context, as plain JSON. A null step is the end. */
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

const flowSetup = setup({
  types: {} as { context: { variables: Variables }; events: { type: string; set?: Variables } },
  actions: { remember: assign({ variables: ({ context, event }) => ({ ...context.variables, ...event.set }) }) },
});

/** Checks a flow and compiles it to a machine that is only ever advanced by pure transitions. */
export function compileFlow(input: unknown): CompiledFlow {
  const { flow, steps } = requireValidFlow(input);
  // States and events are numbered, because XState gives meaning to dots, stars and hashes in names.
  const names = [...steps.keys()];
  const states = new Map(names.map((name, position) => [name, `step${position}`]));
  const namesByState = new Map<unknown, string>(names.map((name, position) => [`step${position}`, name]));
  const stateOf = (name: string | null | undefined) => states.get(name ?? "") ?? END;
  const machine = flowSetup.createMachine({
    initial: stateOf(flow.start),
    context: { variables: {} },
    options: { maxIterations: 100 },
    states: {
      [END]: { type: "final" },
      ...Object.fromEntries(
        [...steps].map(([name, { exits }]) => [
          stateOf(name),
          {
            on: Object.fromEntries(
              exits.map(({ next }, position) => [`exit${position}`, { target: stateOf(next), actions: "remember" }]),
            ),
          },
        ]),
      ),
    },
  });
  const [initial] = initialTransition(machine);
  const plain = ({ value, context }: typeof initial): Snapshot => ({
    step: namesByState.get(value) ?? null,
    variables: context.variables,
  });

  return {
    definition: flow,
    steps,
    initial: plain(initial),
    after({ step, variables }, outcome, set) {
      const position = steps.get(step ?? "")?.exits.findIndex((exit) => exit.outcome === outcome) ?? -1;
      if (position < 0) throw new Error(`The step "${step}" has no outcome "${outcome}"`);
      const current = machine.resolveState({ value: stateOf(step), context: { variables } });
      return plain(transition(machine, current, { type: `exit${position}`, set })[0]);
    },
  };
}
