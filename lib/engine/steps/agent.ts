import { z } from "zod";
import { clip, oneLine } from "#platform/base/text.ts";
import { NEXT_EXIT, NO_MODEL, nextStep } from "./common.ts";
import { choiceOf, field } from "./form.ts";
import { defineStep, type Phrase, type StepContext, type StepResult } from "./step.ts";

const TOOLS = {
  knowledge: { en: "Search the knowledge base", cs: "Hledat ve znalostech" },
  history: { en: "Read this sender's earlier mail", cs: "Číst starší poštu odesílatele" },
  attachments: { en: "Read attachments", cs: "Číst přílohy" },
  lookups: { en: "Use this flow's look-ups", cs: "Používat vyhledávání tohoto postupu" },
  memory: { en: "Use and propose memories", cs: "Používat a navrhovat záznamy v paměti" },
  skills: { en: "Use skills", cs: "Používat dovednosti" },
  ask: { en: "Ask a colleague", cs: "Zeptat se kolegy" },
  code: { en: "Combine tools in a script", cs: "Spojovat nástroje ve skriptu" },
};

const limit = (schema: z.ZodNumber, value: number, label: Phrase) =>
  field(schema.default(value), { widget: "number", label });

const settings = z.strictObject({
  instructions: field(z.string().min(1).max(20_000), {
    widget: "long-text",
    label: { en: "What should the agent do?", cs: "Co má agent udělat?" },
  }),
  tools: field(z.array(choiceOf(TOOLS)).default(choiceOf(TOOLS).options), {
    widget: "choices",
    label: { en: "It may", cs: "Agent smí" },
    options: TOOLS,
  }),
  servers: field(z.array(z.string().min(1)).default([]), {
    widget: "tool-servers",
    label: { en: "Tool servers", cs: "Servery s nástroji" },
    help: {
      en: "Other systems that the agent may use, whole or tool by tool.",
      cs: "Další systémy, které agent smí používat, celé nebo po nástrojích.",
    },
  }),
  workers: field(z.boolean().default(false), {
    widget: "switch",
    label: { en: "Hand parts of a long mail to workers", cs: "Předávat části dlouhé zprávy pomocníkům" },
    help: { en: "They only read, and share the limits below.", cs: "Pomocníci jen čtou a sdílejí limity níže." },
  }),
  limits: field(
    z
      .strictObject({
        steps: limit(z.int().min(1).max(100), 12, { en: "Steps", cs: "Kroky" }),
        tokens: limit(z.int().min(1000), 100_000, { en: "Tokens in all", cs: "Tokeny celkem" }),
        dollars: limit(z.number().min(0), 1, { en: "US dollars", cs: "Americké dolary" }),
        seconds: limit(z.int().min(1).max(1800), 300, { en: "Seconds of work", cs: "Sekundy práce" }),
        context: limit(z.int().min(3000), 8000, { en: "Tokens in one prompt", cs: "Tokeny v jednom dotazu" }),
      })
      .prefault({}),
    { widget: "group", label: { en: "Limits for one mail", cs: "Limity na jednu zprávu" } },
  ),
  next: nextStep,
});

export type AgentSettings = z.output<typeof settings>;

export interface AgentPort {
  run(settings: AgentSettings, context: StepContext): Promise<StepResult>;
}

export const agent = defineStep({
  kind: "agent",
  title: { en: "Agent", cs: "Agent" },
  description: {
    en: "Looks things up with tools, then drafts a reply. A person always approves it.",
    cs: "Pomocí nástrojů věc prověří a navrhne odpověď. Vždy ji schvaluje člověk.",
  },
  settings,
  starting: (language) => ({
    instructions: { en: "Answer from the knowledge base.", cs: "Odpověz podle našich znalostí." }[language],
  }),
  exits: () => [NEXT_EXIT],
  answers: true,
  summary({ instructions }) {
    const gist = clip(oneLine(instructions), 80);
    return { en: `An agent drafts a reply: ${gist}`, cs: `Agent navrhne odpověď: ${gist}` };
  },
  rungs: () => ["agent"],
  needs: () => ({ model: true }),
  question: ({ next: _next, ...asked }) => asked,
  run: (_settings, { mail, ports }) =>
    mail.automated ? { end: true } : ports.agent ? { work: true } : { handOver: NO_MODEL },
  work: async (settings, context) => context.ports.agent?.run(settings, context) ?? { handOver: NO_MODEL },
});
