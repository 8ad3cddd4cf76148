import { expanded } from "./calls.ts";
import { type CheckedStep, requireValidFlow } from "./check.ts";
import type { Flow } from "./flow.ts";
import { createRunMachine, type RunMachine } from "./machine.ts";

export interface CompiledFlow {
  /** With each call expanded. */
  definition: Flow;
  steps: Map<string, CheckedStep>;
  /** Built on first use, since most old versions are only read. */
  machine(): RunMachine;
}

export function compileFlow(input: unknown): CompiledFlow {
  const { flow: drawn, steps } = requireValidFlow(input, undefined, { toRun: true });
  const flow = expanded(drawn);
  let machine: RunMachine | undefined;
  return { definition: flow, steps, machine: () => (machine ??= createRunMachine(flow.start, steps)) };
}
