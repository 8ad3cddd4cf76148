import { tool } from "ai";
import { z } from "zod";
import { shortHash } from "#platform/base/hash.ts";
import { fold } from "#platform/base/text.ts";
import { estimateTokens, firstTokens } from "#platform/models/tokens.ts";
import { ofType } from "../journal.ts";
import { LONGEST_MEMORY, proposeMemory } from "../memory.ts";
import type { Skill } from "../schema.ts";
import type { Binding } from "../session.ts";
import { RESULT_SHARE } from "../transcript.ts";
import { argumentsOf, type Output, ownEvents, ToolFailure, traits } from "./tool.ts";

export const SCRATCHPAD_SHARE = 0.08;
const MOST_NOTES = 3;
const LEAD_IN = 150;

const lines = z.array(z.string());

export const updateScratchpad = tool({
  description: "Replaces your scratchpad, which stays in view when older steps are summarised. For long tasks.",
  ...traits({ kind: "own", replacesLast: true }),
  inputSchema: argumentsOf({ plan: lines, facts: lines, questions: lines }),
  async execute(input, { context: { agent } }): Promise<Output> {
    if (estimateTokens(input) > agent.settings.limits.context * SCRATCHPAD_SHARE)
      throw new ToolFailure("That is too long. Keep only what you still need.");
    return { text: "Saved.", trusted: true };
  },
});

export const readResult = tool({
  description: "Reads more of an earlier result, from a character offset or from where a text occurs.",
  ...traits({ kind: "own" }),
  inputSchema: argumentsOf({
    ref: z.string().describe("Such as r4.0"),
    offset: z.number().min(0).default(0),
    find: z.string().optional(),
  }),
  async execute({ ref, offset, find }, { context: { agent } }): Promise<Output> {
    const text = ofType(ownEvents(agent), "result").find(({ call }) => `r${call}` === ref.trim())?.text;
    if (text === undefined) throw new ToolFailure("There is no such result. Each result starts with its reference.");
    // Folded letter by letter, so that places stay the same.
    const alike = (whole: string) =>
      whole.replace(/[A-Z]+|\P{ASCII}/gu, (letter) => (fold(letter).length === letter.length ? fold(letter) : letter));
    const found = find ? alike(text).indexOf(alike(find), offset) : offset;
    if (found < 0) return { text: "That text does not occur there.", trusted: true };
    const from = Math.floor(find ? Math.max(0, found - LEAD_IN) : found);
    const page = firstTokens(text.slice(from), Math.floor(agent.settings.limits.context * RESULT_SHARE) - 50);
    return { text: `Characters ${from} to ${from + page.length} of ${text.length}:\n${page}` };
  },
});

/** The skill's text joins the instructions, where no summary can lose it. */
export function skillTool(skills: Skill[]) {
  return tool({
    description: "Loads a skill's instructions, in place of the skill that was loaded before.",
    ...traits({ kind: "own", replacesLast: true }),
    inputSchema: argumentsOf({ name: z.string() }),
    async execute({ name }): Promise<Output> {
      if (!skills.some((skill) => skill.name === name))
        throw new ToolFailure("There is no such skill. Copy a listed name.");
      return { text: "It is now part of your instructions.", trusted: true };
    },
  });
}

export function proposeNote({ store, mailbox, address, conversationId, runId }: Binding) {
  return tool({
    description: "Proposes a lasting fact about this correspondent, for a colleague to accept.",
    ...traits({ kind: "own" }),
    inputSchema: argumentsOf({ text: z.string().trim().min(1).max(LONGEST_MEMORY) }),
    async execute({ text }, { context: { agent } }): Promise<Output> {
      const made = ofType(agent.journal.events, "result").filter(
        ({ name, failed }) => name === "propose_note" && !failed,
      );
      if (made.length >= MOST_NOTES)
        throw new ToolFailure(`At most ${MOST_NOTES} notes for one mail. Go on with the reply.`);
      const id = `note-${conversationId}-${shortHash(text)}`;
      if (runId) await proposeMemory(store, { id, kind: "note", mailboxId: mailbox.id, address, conversationId, text });
      return { text: "Proposed. It is not remembered unless a colleague accepts it.", trusted: true };
    },
  });
}
