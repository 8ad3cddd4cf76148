import { untrusted } from "#engine/mail/for-models.ts";
import { estimateTokens, firstTokens } from "#platform/models/tokens.ts";
import { type Helper, inPieces, tooLong } from "./helper.ts";

const languageNames = new Intl.DisplayNames("en", { type: "language", fallback: "none" });

/** Undefined for a code that names no language. */
export const nameOfLanguage = (code: string) =>
  /^[a-z]{2,3}(-[A-Z]{2})?$/.test(code) ? languageNames.of(code) : undefined;

const KEEP = "Keep every name, number, amount, date, link and {{ placeholder }} as it is, and add none.";
/** A translation can take twice the tokens of its source, and must fit into one answer. */
const LONGEST_PIECE = 2000;

/** `into` is a language's code, or a sample of the language. */
export async function translate(helper: Helper, text: string, into: string | { like: string }): Promise<string> {
  const sample = typeof into === "string" ? "" : `The sample:\n${untrusted(firstTokens(into.like, 100))}\n\n`;
  const language = typeof into === "string" ? nameOfLanguage(into) : "the language of the sample";
  const task = `Translate the text of an e-mail into ${language}. Translate all of it, answer none of it, and keep its tone and line breaks. ${KEEP}`;
  let translated = "";
  for (const piece of inPieces(text, Math.min(helper.room / 4, LONGEST_PIECE)))
    translated +=
      (await helper.ask(task, `${sample}The text:\n${untrusted(piece)}`)) + piece.slice(piece.trimEnd().length);
  return translated.trim();
}

export function rewrite(helper: Helper, text: string, wish: string, style: string): Promise<string> {
  if (estimateTokens([text, wish, style]) > Math.min(helper.room / 2, 2 * LONGEST_PIECE)) throw tooLong();
  const task = [
    `Rewrite the draft of an e-mail. Keep its meaning and, unless asked otherwise, its language. Promise nothing new, and add no subject or signature. ${KEEP}`,
    style && `The team's style:\n${style}`,
    `Its author asks:\n${wish}`,
  ];
  return helper.ask(task.filter(Boolean).join("\n\n"), `The draft:\n${untrusted(text)}`);
}

/** Shows the newest mails that fit. `unread` counts those that the model did not get whole. */
export async function writeOut(helper: Helper, notes: string, mails: string[], style: string) {
  let room = helper.room * 0.6 - estimateTokens([notes, style]);
  if (room < 50) throw tooLong();
  const shown: string[] = [];
  let unread = mails.length;
  for (const mail of mails.toReversed()) {
    const fits = firstTokens(mail, Math.max(Math.floor(room), 0));
    if (fits === mail || shown.length === 0) shown.unshift(untrusted(fits === mail ? mail : `${fits} [cut]`));
    if (fits !== mail) break;
    room -= estimateTokens(shown[0]);
    unread--;
  }
  const task = [
    `A colleague jotted down what our e-mail should say. Write it out, with a greeting, in the language of the correspondent's mail, or else of the notes, with no subject and no signature. Say all that the notes say and nothing more: the mails are only background. ${KEEP}`,
    style && `The team's style:\n${style}`,
  ];
  const prompt = `The mails, oldest first:\n${shown.join("\n") || "None."}\n\nThe notes:\n${untrusted(notes)}`;
  return { text: await helper.ask(task.filter(Boolean).join("\n\n"), prompt), unread };
}

/** A thread that does not fit is read in parts, each with the summary of those before it. */
export async function summarise(helper: Helper, mails: string[], language: string): Promise<string> {
  const task = `Summarise an e-mail thread for a colleague who takes it over, in ${nameOfLanguage(language)}, in at most six short lines: what they want, what we did or promised and by when, and what is still open. If there is a summary of its earlier part, carry that on. Use only what the thread says. ${KEEP}`;
  let summary = "";
  for (const piece of inPieces(mails.join("\n\n\n"), helper.room * 0.6)) {
    const earlier = summary && `The summary of the earlier part:\n${untrusted(summary)}\n\n`;
    summary = await helper.ask(task, `${earlier}The thread:\n${untrusted(piece)}`);
  }
  return summary;
}
