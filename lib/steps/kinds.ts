import { agent } from "./agent.ts";
import { classify } from "./classify.ts";
import { person } from "./person.ts";
import { reply } from "./reply.ts";
import type { StepKind } from "./step.ts";

/** In the order of the palette. */
export const STEP_KINDS: StepKind[] = [classify, reply, agent, person];

export function stepKind(name: unknown): StepKind | undefined {
  return STEP_KINDS.find(({ kind }) => kind === name);
}
