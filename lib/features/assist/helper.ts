import { z } from "zod";
import { addUsage, NO_USAGE } from "#engine/flow/run-state.ts";
import { UNTRUSTED_RULE } from "#engine/mail/for-models.ts";
import { invalid, isSortroomError, SortroomError } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import { modelOf } from "#platform/models/models.ts";
import { firstTokens } from "#platform/models/tokens.ts";

const CONTEXT = { assumed: 16_000, largestUsed: 48_000 };
/** What the wording of a task and the fences take. */
const OVERHEAD = 600;
const LONGEST_ANSWER = 8000;
/** Somebody is waiting, and paying. */
const MOST_CALLS = 16;

const answer = z.object({ text: z.string().trim().min(1) });

export type Helper = Awaited<ReturnType<typeof helperFor>>;

/** The model, for one piece of help. It adds up what its calls take. */
export async function helperFor(store: Store, mailboxId: string, purpose: "translate" | "rewrite" | "summarise") {
  const model = await modelOf(store);
  if (!model) throw invalid("help-needs-model", "This needs a model, and none is set.", "Choose one in Settings.");
  let usage = NO_USAGE;
  return {
    /** The tokens that the texts shown and the answer can share. */
    room: Math.max(Math.min(model.contextSize ?? CONTEXT.assumed, CONTEXT.largestUsed) - OVERHEAD, 100),
    receipt: () => ({ origin: "model" as const, usage }),
    async ask(task: string, prompt: string): Promise<string> {
      const instructions = `${task}\n\nPut the result in "text", as plain text with no Markdown. ${UNTRUSTED_RULE}`;
      const request = { purpose, mailboxId, instructions, prompt, schema: answer, maxOutputTokens: LONGEST_ANSWER };
      const result = await model.structured(request).catch(notRetried);
      usage = addUsage(usage, result.usage);
      return result.value.text;
    },
  };
}

/** An outage's usual remedy says that the mail waits and is tried again, which nothing does here. */
function notRetried(error: unknown): never {
  if (!isSortroomError(error) || error.kind !== "unavailable") throw error;
  throw new SortroomError(
    "unavailable",
    {
      code: "help-unavailable",
      message: "The model is not answering now, so nothing was changed.",
      remedy: "Try again in a moment.",
      values: { cause: error.problem.code },
    },
    { cause: error },
  );
}

/** The whole text in pieces of at most that many tokens, cut between paragraphs, lines or words where it can be. */
export function inPieces(text: string, tokens: number): string[] {
  const pieces: string[] = [];
  for (let rest = text; rest.trim(); ) {
    if (pieces.length === MOST_CALLS) throw tooLong();
    const fits = firstTokens(rest, Math.floor(tokens));
    const breaks = fits === rest ? [] : ["\n\n", "\n", ". ", " "].map((mark) => fits.lastIndexOf(mark) + mark.length);
    const end = breaks.find((at) => at > fits.length / 2) ?? fits.length;
    pieces.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return pieces;
}

export function tooLong() {
  return invalid(
    "help-too-long",
    "This is too long for the model, so none of it was sent.",
    "Work on a shorter text, or choose a model with a larger context.",
  );
}
