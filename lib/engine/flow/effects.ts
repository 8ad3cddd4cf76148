import { z } from "zod";
import { agent } from "#engine/steps/agent.ts";
import { perSettings } from "#engine/steps/common.ts";
import { forward } from "#engine/steps/forward.ts";
import { label, markRead, move } from "#engine/steps/mailbox-actions.ts";
import { reply } from "#engine/steps/reply.ts";
import type { StepKind } from "#engine/steps/step.ts";
import { durationOf, wait } from "#engine/steps/wait.ts";
import { webhook } from "#engine/steps/webhook.ts";
import { write } from "#engine/steps/write.ts";
import { shortHash } from "#platform/base/hash.ts";
import type { CheckedStep } from "./check.ts";

/** Something that happens to a mail. It holds the flow's own words, and nothing from any mail. */
export const effectSchema = z.object({
  kind: z.enum([
    ...(["reply", "write", "agent", "forward", "webhook", "label", "move", "mark-read", "wait", "person"] as const),
    // It is closed with no reply; later steps decide; and what follows is not known.
    ...(["end", "sorting", "unknown"] as const),
  ]),
  /** An address, a label or a folder. */
  target: z.string().optional(),
  /** A template, or a model's instructions. */
  text: z.string().optional(),
  attachments: z.array(z.string()).optional(),
  automatic: z.boolean().optional(),
  duration: z.number().optional(),
  /** A hash of the step's other settings. */
  rest: z.string().optional(),
});

export type Effect = z.output<typeof effectSchema>;

export const isReply = ({ kind }: Effect) => kind === "reply" || kind === "write" || kind === "agent";

function describing<Settings>({ kind, settings }: StepKind<Settings>, describe: (settings: Settings) => Effect) {
  return [kind, (given: unknown) => describe(settings.parse(given))] as const;
}

const hashOf = (...settings: unknown[]) => shortHash(JSON.stringify(settings));

const EFFECTS = new Map([
  describing(reply, ({ template, translations, attachments, send }) => {
    const rest = hashOf(Object.entries(translations).sort());
    return { kind: "reply", text: template, attachments, automatic: send === "automatic", rest };
  }),
  describing(write, ({ instructions }) => ({ kind: "write", text: instructions })),
  describing(agent, ({ instructions, next: _, ...rest }) => ({
    kind: "agent",
    text: instructions,
    rest: hashOf(rest),
  })),
  describing(forward, ({ to, note, send }) => {
    return { kind: "forward", target: to.toLowerCase(), text: note, automatic: send === "automatic" };
  }),
  describing(webhook, ({ url, fields, secret, send }) => {
    const lines = Object.entries(fields).map(([name, template]) => `${name}: ${template}`);
    return {
      kind: "webhook",
      target: url,
      text: lines.join("\n"),
      automatic: send === "automatic",
      rest: hashOf(secret),
    };
  }),
  describing(label, (settings) => ({ kind: "label", target: settings.label })),
  describing(move, ({ folder }) => ({ kind: "move", target: folder })),
  describing(markRead, () => ({ kind: "mark-read" })),
  describing(wait, (settings) => ({ kind: "wait", duration: durationOf(settings), rest: hashOf(settings.until) })),
]);

/** What a step does by its settings alone. Nothing, if it only decides where the mail goes, or ends the run. */
export const effectOf = perSettings(({ kind, settings }: CheckedStep) => EFFECTS.get(kind.kind)?.(settings));

/** Equal for two effects that are the same. */
export function keyOf({ kind, target, text, attachments = [], automatic = false, duration, rest }: Effect): string {
  return JSON.stringify([kind, target, text, attachments, automatic, duration, rest]);
}

/** At once, when a wait's time is up, or if the correspondent answers during a wait. */
export type Moment = "now" | "time" | "answer";

export interface Change {
  when: Moment;
  before: Effect | null;
  after: Effect | null;
  /** The template is the same, and comes out differently. */
  values?: true;
}
