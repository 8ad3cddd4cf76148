import { cached } from "#platform/base/caches.ts";
import { textsIn } from "#platform/base/catalogues.ts";
import { defineMessages } from "#platform/base/languages.ts";
import { phrase } from "#platform/base/phrase.ts";
import { oneLine } from "#platform/base/text.ts";
import { htmlOf, type Line, linesOf } from "./formatted.ts";
import type { Address, Mail } from "./mail.ts";

export interface Wording {
  text: string;
  signature?: string;
  quote?: Pick<Mail, "from" | "date" | "text">;
  /** The rest of the quoted mail's header, when it is passed on and not answered. */
  forwarded?: Pick<Mail, "subject" | "to">;
  /** Of the line that introduces the quote: English, unless it has a catalogue. */
  language?: string;
  /** Of the time in that line. */
  timeZone?: string;
}

const MAX_QUOTE_LENGTH = 100_000;
const QUOTE_STYLE = "margin:0 0 0 .8ex;border-left:1px solid #ccc;padding-left:1ex";
const QUOTE = defineMessages("quote", {
  line: "On {day} at {time}, {who} wrote:",
  sender: "the sender",
  forwarded:
    "---------- Forwarded message ----------\nFrom: {who}\nDate: {day} at {time}\nSubject: {subject}\nTo: {to}",
});

/** The text, then the signature, then the quoted mail. */
export function bodyText(wording: Wording): string {
  const { text, quote, forwarded } = wording;
  const blocks = [text.trimEnd(), ...afterText(wording)];
  const original = quote?.text && (forwarded ? `\n\n${cut(quote.text)}` : `\n${quoted(quote.text)}`);
  return sendable(blocks.join("\n\n") + (original ?? ""));
}

/** The same as HTML. Only `formatted` makes markup; the signature and the quote stay text. */
export function bodyHtml(formatted: Line[], wording: Wording): string {
  const { quote, forwarded } = wording;
  const parts = [htmlOf(formatted), ...afterText(wording).map((block) => htmlOf(linesOf(`\n${block}`)))];
  if (quote?.text && forwarded) parts.push(htmlOf(linesOf(`\n${cut(quote.text)}`)));
  else if (quote?.text)
    parts.push(`<blockquote type="cite" style="${QUOTE_STYLE}">\n${htmlOf(linesOf(cut(quote.text)))}\n</blockquote>`);
  return sendable(parts.join("\n"));
}

function afterText(wording: Wording): string[] {
  const { signature, quote, forwarded } = wording;
  return [
    ...(signature?.trim() ? [`-- \n${signature.replace(/^-- ?\r?\n/, "").trimEnd()}`] : []),
    ...(quote && (quote.text || forwarded) ? [attribution(quote, wording)] : []),
  ];
}

const sendable = (text: string) => text.replaceAll("\0", "").toWellFormed();

/** Never in the machine's own zone, so that every machine composes the same bytes. */
function attribution(
  { from, date }: NonNullable<Wording["quote"]>,
  { forwarded, language = "en", timeZone = "UTC" }: Wording,
): string {
  const clock = clockIn(timeZone).formatToParts(date);
  const part = (type: string) => clock.find((one) => one.type === type)?.value;
  const time = `${part("hour")}:${part("minute")} ${part("timeZoneName")}`;
  const locale = language.split("-")[0] ?? "en";
  const { line, sender, forwarded: header } = textsIn(locale, QUOTE);
  const who = from ? named(from) : sender;
  const day =
    line === QUOTE.en.line
      ? `${part("weekday")}, ${part("day")} ${part("month")} ${part("year")}`
      : new Date(date).toLocaleDateString(locale, { timeZone });
  if (!forwarded) return phrase(line, { day, time, who }).en;
  return phrase(header, { day, time, who, subject: oneLine(forwarded.subject), to: forwarded.to.map(named).join(", ") })
    .en;
}

const named = ({ name, address }: Address) => oneLine(name ? `${name} <${address}>` : address);

/** Making one takes longer than composing the rest of a mail. */
const clockIn = cached(
  500,
  (timeZone: string) =>
    new Intl.DateTimeFormat("en-US", {
      ...{ weekday: "short", day: "2-digit", month: "short", year: "numeric" },
      ...{ hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZoneName: "short", timeZone },
    }),
);

function cut(text: string): string {
  return text.length > MAX_QUOTE_LENGTH ? `${text.slice(0, MAX_QUOTE_LENGTH)}\n[…]` : text;
}

function quoted(text: string): string {
  return cut(text)
    .split(/\r\n?|\n/)
    .map((line) => (line === "" || line.startsWith(">") ? `>${line}` : `> ${line}`))
    .join("\n");
}
