import { oneLine } from "#platform/base/text.ts";
import type { Mail } from "./mail.ts";

export interface Wording {
  text: string;
  signature?: string;
  quote?: Pick<Mail, "from" | "date" | "text">;
  /** Of the line that introduces the quote: Czech for "cs", otherwise English. */
  language?: string;
}

const MAX_QUOTE_LENGTH = 100_000;

/** The text, then the signature, then the quoted mail. */
export function bodyText({ text, signature, quote, language }: Wording): string {
  const blocks = [text.trimEnd()];
  if (signature?.trim()) blocks.push(`-- \n${signature.replace(/^-- ?\r?\n/, "").trimEnd()}`);
  if (quote?.text) blocks.push(`${attribution(quote, language)}\n${quoted(quote.text)}`);
  return blocks.join("\n\n").replaceAll("\0", "").toWellFormed();
}

/** In UTC, so that every machine composes the same bytes. */
function attribution({ from, date }: NonNullable<Wording["quote"]>, language: string | undefined): string {
  const when = new Date(date);
  const utc = when.toUTCString();
  const time = `${utc.slice(-12, -7)} UTC`;
  const who = from && oneLine(from.name ? `${from.name} <${from.address}>` : from.address);
  if (language?.startsWith("cs")) {
    const day = `${when.getUTCDate()}. ${when.getUTCMonth() + 1}. ${when.getUTCFullYear()}`;
    return `Dne ${day} v ${time} ${who ?? "odesílatel"} napsal(a):`;
  }
  return `On ${utc.slice(0, -13)} at ${time}, ${who ?? "the sender"} wrote:`;
}

function quoted(text: string): string {
  const shown = text.length > MAX_QUOTE_LENGTH ? `${text.slice(0, MAX_QUOTE_LENGTH)}\n[…]` : text;
  return shown
    .split(/\r\n?|\n/)
    .map((line) => (line === "" || line.startsWith(">") ? `>${line}` : `> ${line}`))
    .join("\n");
}
