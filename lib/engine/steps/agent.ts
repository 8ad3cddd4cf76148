import icon from "@lucide/icons/icons/bot";
import { z } from "zod";
import type { Decision } from "#engine/decision/decide.ts";
import type { Problem } from "#platform/base/errors.ts";
import { phrase } from "#platform/base/phrase.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import { NEXT_EXIT, NO_MODEL, nextStep } from "./common.ts";
import { hashOf } from "./effect.ts";
import { choiceOf, field } from "./form.ts";
import { defineStep, type Proposal, type StepContext, type StepResult, type Variables } from "./step.ts";

const TOOLS = {
  knowledge: "Search the knowledge base",
  history: "Read this sender's earlier mail",
  attachments: "Read attachments",
  lookups: "Use this flow's look-ups and branches",
  memory: "Use and propose memories",
  skills: "Use skills",
  ask: "Ask a colleague",
  code: "Combine tools in a script",
};

const limit = (schema: z.ZodNumber, value: number, label: string) =>
  field(schema.default(value), { widget: "number", label });

const settings = z.strictObject({
  instructions: field(z.string().min(1).max(20_000), { widget: "long-text", label: "What should the agent do?" }),
  tools: field(z.array(choiceOf(TOOLS)).default(choiceOf(TOOLS).options), {
    widget: "choices",
    label: "It may",
    options: TOOLS,
  }),
  servers: field(z.array(z.string().min(1)).default([]), {
    widget: "tool-servers",
    label: "Tool servers",
    help: "Other systems that the agent may use, whole or tool by tool.",
  }),
  workers: field(z.boolean().default(false), {
    widget: "switch",
    label: "Hand parts of a long mail to workers",
    help: "They only read, and share the limits below.",
  }),
  limits: field(
    z
      .strictObject({
        steps: limit(z.int().min(1).max(100), 12, "Steps"),
        tokens: limit(z.int().min(1000), 100_000, "Tokens in all"),
        dollars: limit(z.number().min(0), 1, "US dollars"),
        seconds: limit(z.int().min(1).max(1800), 300, "Seconds of work"),
        context: limit(z.int().min(3000), 8000, "Tokens in one prompt"),
      })
      .prefault({}),
    { widget: "group", label: "Limits for one mail" },
  ),
  next: nextStep,
});

export type AgentSettings = z.output<typeof settings>;

export interface AgentPort {
  run(settings: AgentSettings, context: StepContext): Promise<StepResult>;
}

/** What the workflow leaves to an agent. */
export interface TakeOver {
  decision: Decision;
  /** The reply as far as the branches have written it, and the texts that it is joined from. */
  written: string;
  parts: Proposal[];
  branches(): Branch[];
}

/** A category's branch, as a tool. Running it changes nothing. */
export interface Branch {
  name: string;
  description: string;
  /** The values that it looks for in the mail. */
  takes: string[];
  /** The caller has checked that each given value stands in the conversation. */
  run(given: Record<string, string>): Promise<BranchRun>;
}

export type BranchRun =
  | { forPeople: Problem }
  | ({ found: Variables } & (
      | /** `followUps` are the people's steps that come after the text. */ { reply: Proposal; followUps: string[] }
      | { withheld: "acts" | "sent-before" | "no-text" }
      | { problem: Problem }
    ));

export const agent = defineStep({
  kind: "agent",
  title: "Agent",
  icon,
  tone: "agent",
  description: "Looks things up with tools, then drafts a reply. A person always approves it.",
  settings,
  starting: (say) => ({ instructions: say("Answer from the knowledge base.") }),
  exits: () => [NEXT_EXIT],
  answers: "by-model",
  takesOver: true,
  summary({ instructions }) {
    const gist = clip(oneLine(instructions), 80);
    return phrase("An agent drafts a reply: {gist}", { gist });
  },
  effect: ({ instructions, next: _next, ...rest }) => ({ kind: "agent", text: instructions, rest: hashOf(rest) }),
  rungs: () => ["agent"],
  needs: () => ({ model: true }),
  question: ({ next: _next, ...asked }) => asked,
  run: (_settings, { mail, ports }) =>
    mail.automated ? { end: true } : ports.agent ? { work: true } : { handOver: NO_MODEL },
  work: async (settings, context) => context.ports.agent?.run(settings, context) ?? { handOver: NO_MODEL },
});
