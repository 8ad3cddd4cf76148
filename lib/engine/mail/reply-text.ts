import { textsIn } from "#platform/base/catalogues.ts";
import { defineMessages } from "#platform/base/languages.ts";
import { phrase } from "#platform/base/phrase.ts";
import { oneLine } from "#platform/base/text.ts";
import type { Mail } from "./mail.ts";

export interface Wording {
  text: string;
  signature?: string;
  quote?: Pick<Mail, "from" | "date" | "text">;
  /** Of the line that introduces the quote: English, unless it has a catalogue. */
  language?: string;
}

const MAX_QUOTE_LENGTH = 100_000;
const QUOTE = defineMessages("quote", { line: "On {day} at {time}, {who} wrote:", sender: "the sender" });

/** The text, then the signature, then the quoted mail. */
export function bodyText({ text, signature, quote, language }: Wording): string {
  const blocks = [text.trimEnd()];
  if (signature?.trim()) blocks.push(`-- \n${signature.replace(/^-- ?\r?\n/, "").trimEnd()}`);
  if (quote?.text) blocks.push(`${attribution(quote, language)}\n${quoted(quote.text)}`);
  return blocks.join("\n\n").replaceAll("\0", "").toWellFormed();
}

/** In UTC, so that every machine composes the same bytes. */
function attribution({ from, date }: NonNullable<Wording["quote"]>, language = "en"): string {
  const when = new Date(date);
  const utc = when.toUTCString();
  const time = `${utc.slice(-12, -7)} UTC`;
  const locale = language.split("-")[0] ?? "en";
  const { line, sender } = textsIn(locale, QUOTE);
  const who = from ? oneLine(from.name ? `${from.name} <${from.address}>` : from.address) : sender;
  const day = line === QUOTE.en.line ? utc.slice(0, -13) : when.toLocaleDateString(locale, { timeZone: "UTC" });
  return phrase(line, { day, time, who }).en;
}

function quoted(text: string): string {
  const shown = text.length > MAX_QUOTE_LENGTH ? `${text.slice(0, MAX_QUOTE_LENGTH)}\n[…]` : text;
  return shown
    .split(/\r\n?|\n/)
    .map((line) => (line === "" || line.startsWith(">") ? `>${line}` : `> ${line}`))
    .join("\n");
}
