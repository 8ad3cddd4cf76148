import { type RunState, stateKey } from "#engine/flow/run-state.ts";
import type { Variables } from "#engine/steps/step.ts";
import type { Run } from "./schema.ts";

const PHASES = { work: "working", wait: "waiting", ask: "asking", delivery: "delivering" } as const;

/** A live run's snapshot. Format 1 kept its variables in `snapshot`, and the rest of it in `halt`. */
export function stateOf({ halt, state: stored }: Run): RunState {
  const { snapshot, ...state }: RunState & { snapshot?: { variables: Variables } } = stored;
  const { type, ...details } = halt;
  if (!snapshot || type === "done" || type === "person") return state;
  const value = { [stateKey(state.trace.at(-1)?.step ?? "")]: PHASES[type] };
  return { ...state, ...(halt.type === "wait" ? { wait: halt } : details), variables: snapshot.variables, value };
}
