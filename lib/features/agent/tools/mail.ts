import { tool } from "ai";
import { and, desc, eq, lte, ne, type SQL } from "drizzle-orm";
import { z } from "zod";
import { messages } from "#core/conversations/schema.ts";
import { mailText } from "#engine/mail/for-models.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { stemsByWord } from "#features/knowledge/stems.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import type { Binding, Session } from "../session.ts";
import { argumentsOf, type Output, traits } from "./tool.ts";

const MOST_IN_THREAD = 50;
const MOST_SEARCHED = 300;
const MOST_FOUND = 5;
const SHOWN_CHARACTERS = 4000;

export interface Letter {
  /** Missing for a mail that is not stored. */
  id?: string;
  direction: "in" | "out";
  mail: Mail;
}

export const readThread = tool({
  description: "Reads this whole conversation, newest mail first.",
  ...traits({ kind: "read" }),
  inputSchema: argumentsOf({}),
  async execute(_input, { context: { agent } }): Promise<Output> {
    const thread = await threadOf(agent);
    // The oldest mail may quote others that were never stored.
    const whole = (letter: Letter) => ({
      ...letter,
      mail: { ...letter.mail, newText: letter.mail.text, doubtful: undefined, signature: undefined },
    });
    const letters = thread.map((letter, at) => (at === thread.length - 1 ? whole(letter) : letter));
    return { text: letters.map((letter) => letterText(letter, 50_000)).join("\n\n") };
  },
});

export function searchEarlierMail(binding: Binding) {
  return tool({
    description: "Searches our other conversations with this correspondent. An empty query gives the latest.",
    ...traits({ kind: "read" }),
    inputSchema: argumentsOf({ query: z.string().max(300) }),
    async execute({ query }, { context: { agent } }): Promise<Output> {
      const elsewhere = ne(messages.conversationId, binding.conversationId ?? "");
      const sought = stemsByWord(query);
      const score = ({ subject, newText }: Mail) => {
        const words = new Set(stemsByWord(`${subject} ${newText.slice(0, SHOWN_CHARACTERS)}`).flat());
        return sought.filter((stems) => stems.some((stem) => words.has(stem))).length;
      };
      const found = (await lettersOf(binding, agent.context.now, elsewhere, MOST_SEARCHED))
        .map((letter) => ({ ...letter, score: score(letter.mail) }))
        .filter((letter) => letter.score > 0 || sought.length === 0)
        .sort((a, b) => b.score - a.score)
        .slice(0, MOST_FOUND);
      if (found.length === 0) return { text: "Nothing found.", trusted: true, evidence: false };
      return {
        text: found.map((letter) => letterText(letter, SHOWN_CHARACTERS)).join("\n\n"),
        sources: found.map(({ mail }) => ({ title: mail.subject, excerpt: clip(oneLine(mail.newText), 200) })),
      };
    },
  });
}

/** Newest first. */
export async function threadOf({ binding, context }: Session): Promise<Letter[]> {
  const stored = binding?.conversationId
    ? await lettersOf(binding, context.now, eq(messages.conversationId, binding.conversationId), MOST_IN_THREAD)
    : [];
  const unstored = context.unanswered.filter(
    (mail) => !stored.some((row) => row.mail.fingerprint === mail.fingerprint),
  );
  return [...unstored.reverse().map((mail): Letter => ({ direction: "in", mail })), ...stored];
}

/** The only query of mail that tools make. A replay sees nothing later than the mail that it replays. */
async function lettersOf({ store, mailbox, address, runId }: Binding, now: number, where: SQL, most: number) {
  if (!address) return [];
  const bound = and(eq(messages.address, address), eq(messages.mailboxId, mailbox.id));
  return store.db
    .select({ id: messages.id, direction: messages.direction, mail: messages.mail })
    .from(messages)
    .where(and(bound, where, runId ? undefined : lte(messages.receivedAt, now)))
    .orderBy(desc(messages.receivedAt), desc(messages.id))
    .limit(most);
}

function letterText({ direction, mail }: Letter, length: number): string {
  const day = new Date(mail.date).toISOString().slice(0, 10);
  return `[${direction === "in" ? "Received" : "We sent"} ${day}]\n${mailText(mail, length)}`;
}
