import { textsIn } from "#platform/base/catalogues.ts";
import { defineMessages } from "#platform/base/languages.ts";
import { phrase } from "#platform/base/phrase.ts";
import { oneLine } from "#platform/base/text.ts";
import { htmlOf, type Line, linesOf } from "./formatted.ts";
import type { Mail } from "./mail.ts";

export interface Wording {
  text: string;
  signature?: string;
  quote?: Pick<Mail, "from" | "date" | "text">;
  /** Of the line that introduces the quote: English, unless it has a catalogue. */
  language?: string;
  /** Of the time in that line. */
  timeZone?: string;
}

const MAX_QUOTE_LENGTH = 100_000;
const QUOTE_STYLE = "margin:0 0 0 .8ex;border-left:1px solid #ccc;padding-left:1ex";
const QUOTE = defineMessages("quote", { line: "On {day} at {time}, {who} wrote:", sender: "the sender" });

/** The text, then the signature, then the quoted mail. */
export function bodyText(wording: Wording): string {
  const { text, quote } = wording;
  const blocks = [text.trimEnd(), ...afterText(wording)];
  return sendable(blocks.join("\n\n") + (quote?.text ? `\n${quoted(quote.text)}` : ""));
}

/** The same as HTML. Only `formatted` makes markup; the signature and the quote stay text. */
export function bodyHtml(formatted: Line[], wording: Wording): string {
  const { quote } = wording;
  const parts = [htmlOf(formatted), ...afterText(wording).map((block) => htmlOf(linesOf(`\n${block}`)))];
  if (quote?.text)
    parts.push(`<blockquote type="cite" style="${QUOTE_STYLE}">\n${htmlOf(linesOf(cut(quote.text)))}\n</blockquote>`);
  return sendable(parts.join("\n"));
}

function afterText({ signature, quote, language, timeZone }: Wording): string[] {
  return [
    ...(signature?.trim() ? [`-- \n${signature.replace(/^-- ?\r?\n/, "").trimEnd()}`] : []),
    ...(quote?.text ? [attribution(quote, language, timeZone)] : []),
  ];
}

const sendable = (text: string) => text.replaceAll("\0", "").toWellFormed();

/** Never in the machine's own zone, so that every machine composes the same bytes. */
function attribution({ from, date }: NonNullable<Wording["quote"]>, language = "en", timeZone = "UTC"): string {
  const clock = clockIn(timeZone).formatToParts(date);
  const part = (type: string) => clock.find((one) => one.type === type)?.value;
  const time = `${part("hour")}:${part("minute")} ${part("timeZoneName")}`;
  const locale = language.split("-")[0] ?? "en";
  const { line, sender } = textsIn(locale, QUOTE);
  const who = from ? oneLine(from.name ? `${from.name} <${from.address}>` : from.address) : sender;
  const day =
    line === QUOTE.en.line
      ? `${part("weekday")}, ${part("day")} ${part("month")} ${part("year")}`
      : new Date(date).toLocaleDateString(locale, { timeZone });
  return phrase(line, { day, time, who }).en;
}

const clocks = new Map<string, Intl.DateTimeFormat>();

/** Making one takes longer than composing the rest of a mail. */
function clockIn(timeZone: string): Intl.DateTimeFormat {
  const clock =
    clocks.get(timeZone) ??
    new Intl.DateTimeFormat("en-US", {
      ...{ weekday: "short", day: "2-digit", month: "short", year: "numeric" },
      ...{ hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZoneName: "short", timeZone },
    });
  clocks.set(timeZone, clock);
  return clock;
}

function cut(text: string): string {
  return text.length > MAX_QUOTE_LENGTH ? `${text.slice(0, MAX_QUOTE_LENGTH)}\n[…]` : text;
}

function quoted(text: string): string {
  return cut(text)
    .split(/\r\n?|\n/)
    .map((line) => (line === "" || line.startsWith(">") ? `>${line}` : `> ${line}`))
    .join("\n");
}
