import { mailText, untrusted } from "#engine/mail/for-models.ts";
import type { TakeOver } from "#engine/steps/agent.ts";
import type { Variables } from "#engine/steps/step.ts";
import { clipTokens } from "#platform/models/tokens.ts";
import type { Memory, Skill } from "./schema.ts";
import type { Session } from "./session.ts";
import { handedDown } from "./take-over.ts";

export interface Briefing {
  /** Written by the team. */
  instructions: string;
  task: string;
}

export interface Background {
  skills: Skill[];
  memories: Memory[];
  /** Calls that earlier runs made in this conversation. */
  earlierActions: string[];
  /** What the runs for earlier mails of this conversation found, and this one has not. */
  foundEarlier: Variables;
  takeOver: TakeOver | undefined;
}

/** What the agent is told before its first turn. */
export function briefingFor(session: Session, background: Background): Briefing {
  const { skills, memories, earlierActions, foundEarlier, takeOver } = background;
  const { settings, context } = session;
  const { mailbox, note, variables } = context;
  const list = (lines: string[], share: number) =>
    clipTokens(lines.map((line) => `- ${line}`).join("\n"), Math.floor(settings.limits.context * share));
  const remembered = (kind: Memory["kind"]) => memories.flatMap((memory) => (memory.kind === kind ? memory.text : []));
  // The shortest first, so that one large row cuts off no order number.
  const valuesIn = (found: Variables) =>
    Object.entries(found)
      .map(([name, { value }]) => `${name}: ${JSON.stringify(value)}`)
      .sort((one, other) => one.length - other.length);
  const workflow = takeOver && handedDown(takeOver, session);
  const skillLines = skills.map(({ name, description }) => `${name}: ${description}`);
  const fenced = (lines: string[]) => lines.length > 0 && untrusted(list(lines, 0.05));
  return {
    instructions: sections([
      [
        `You draft e-mail replies for ${mailbox.senderName || mailbox.address || "a team"}, for a colleague to approve. Today is ${todayOf(session)}.`,
        "Find out what you need with the tools. End with propose_reply, or with hand_over if you do not know. State only what a source supports, and say that something was done only if a tool's result confirms it.",
      ],
      ["You take over from the team's workflow.", workflow?.instructions],
      ["The team's style, unless your instructions differ:", mailbox.style],
      ["Your instructions:", settings.instructions],
      ["Lessons from earlier replies:", list(remembered("lesson"), 0.06)],
      ["Skills, which use_skill loads:", list(skillLines, 0.06)],
      ["A colleague asked for this to be done again, and says:", note],
    ]),
    task: sections([
      ["The mail to answer:", unansweredMail(session)],
      ["Its requests:", workflow?.requests],
      ["The reply so far:", workflow?.written],
      ["Found by earlier steps:", fenced(valuesIn(variables))],
      ["Found for earlier mails, and perhaps out of date:", fenced(valuesIn(foundEarlier))],
      ["Notes on this correspondent:", fenced(remembered("note"))],
      ["Calls already made in this conversation; do not repeat them:", fenced(earlierActions)],
    ]),
  };
}

export function todayOf({ context }: Session): string {
  return new Date(context.now).toLocaleDateString("en-GB", { dateStyle: "full", timeZone: context.mailbox.timeZone });
}

export function unansweredMail({ context, settings }: Session): string {
  const shown = context.unanswered.slice(-3);
  const tokens = Math.floor((settings.limits.context * 0.2) / shown.length);
  const texts = shown.map((mail) => mailText(mail, tokens * 9));
  const clipped = texts.map((text) => clipTokens(text, tokens));
  const whole = shown.length === context.unanswered.length && clipped.every((text, at) => text === texts[at]);
  return clipped.map(untrusted).join("\n") + (whole ? "" : "\nThis is only a part. read_thread gives all of it.");
}

function sections(parts: [heading: string, body: string | false | undefined][]): string {
  return parts.flatMap(([heading, body]) => (body ? `${heading}\n${body}` : [])).join("\n\n");
}
