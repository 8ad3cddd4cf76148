import { z } from "zod";
import { shortHash } from "#platform/base/hash.ts";
import { PRIORITIES } from "./triage.ts";

/** Something that happens to a mail. It holds the flow's own words, and nothing from any mail. */
export const effectSchema = z.object({
  kind: z.enum([
    ...(["reply", "write", "agent", "forward", "webhook", "label", "move", "mark-read", "wait", "person"] as const),
    ...(["tag", "assign"] as const),
    // What its target says; it is closed with no reply; later steps decide; and what follows is not known.
    ...(["other", "end", "sorting", "unknown"] as const),
  ]),
  /** An address, a label or a folder. */
  target: z.string().optional(),
  /** A template, or a model's instructions. */
  text: z.string().optional(),
  attachments: z.array(z.string()).optional(),
  automatic: z.boolean().optional(),
  priority: z.enum(PRIORITIES).optional(),
  duration: z.number().optional(),
  /** A hash of the step's other settings. */
  rest: z.string().optional(),
});

export type Effect = z.output<typeof effectSchema>;

export const hashOf = (...settings: unknown[]) => shortHash(JSON.stringify(settings));
