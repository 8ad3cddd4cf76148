import { z } from "zod";
import { NEXT_EXIT, NO_MODEL, nextStep } from "./common.ts";
import { defineStep, type StepContext, type StepResult } from "./step.ts";

const settings = z.strictObject({
  instructions: z.string().min(1),
  next: nextStep,
});

export type AgentSettings = z.output<typeof settings>;

export interface AgentPort {
  run(settings: AgentSettings, context: StepContext): Promise<StepResult>;
}

export const agent = defineStep({
  kind: "agent",
  title: { en: "Agent", cs: "Agent" },
  settings,
  exits: () => [NEXT_EXIT],
  summary: () => ({ en: "An agent looks into it and drafts a reply.", cs: "Agent věc prověří a navrhne odpověď." }),
  rungs: () => ["agent"],
  run: (_settings, { mail }) => (mail.automated ? { end: true } : { work: true }),
  work: async (settings, context) => context.ports.agent?.run(settings, context) ?? { handOver: NO_MODEL },
});
