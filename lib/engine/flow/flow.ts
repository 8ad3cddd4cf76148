import { z } from "zod";
import type { Exit } from "#engine/steps/step.ts";
import { valueAt } from "#platform/base/json.ts";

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

/** An exported file may say what it is not: a published version, or complete with its attachments. */
export const flowFile = flowOutline.extend({
  exported: z
    .strictObject({
      unpublished: z.literal(true).optional(),
      attachments: z.array(z.strictObject({ step: z.string(), id: z.string(), name: z.string().max(200) })).optional(),
    })
    .optional()
    .meta({ description: "Written by Export: the file holds unpublished edits, or leaves out these attachments." }),
});

/** What a file says about its export is no part of the flow. */
export const flowInFile = flowFile.transform(({ exported: _, ...flow }): Flow => flow);

export type Flow = z.output<typeof flowOutline>;
export type FlowStep = Flow["steps"][string];

/** The name of the step that an exit leads to. */
export function targetOf(step: unknown, exit: Pick<Exit, "path">): string | undefined {
  const target = valueAt(step, exit.path);
  return typeof target === "string" ? target : undefined;
}

export function stepOf(flow: Pick<Flow, "steps"> | undefined, name: string): FlowStep | undefined {
  return flow && Object.hasOwn(flow.steps, name) ? flow.steps[name] : undefined;
}

export const EMPTY_FLOW: Flow = { format: FLOW_FORMAT, name: "New flow", start: "", steps: {} };
