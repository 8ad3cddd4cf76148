import { z } from "zod";
import type { Exit } from "../steps/step.ts";
import { valueAt } from "../steps/variables.ts";

export const FLOW_FORMAT = 1;
export const MOST_STEPS = 1000;
/** Stands for the flow's name and start in a list of changed steps. No step can have this name. */
export const NAME_AND_START = "";

/** The outline of a flow file. Each step's settings are checked by its kind. */
export const flowOutline = z.strictObject({
  $schema: z.string().optional(),
  format: z.literal(FLOW_FORMAT),
  name: z
    .string()
    .min(1)
    .max(200)
    .refine((name) => !/\p{Cc}/u.test(name), "Write the name on one line, as plain text"),
  start: z.string(),
  steps: z.record(z.string().min(1).max(100), z.looseObject({ kind: z.string() })),
});

export type Flow = z.output<typeof flowOutline>;
export type FlowStep = Flow["steps"][string];

/** The name of the step that an exit leads to. */
export function targetOf(step: unknown, exit: Pick<Exit, "path">): string | undefined {
  const target = valueAt(step, exit.path);
  return typeof target === "string" ? target : undefined;
}
