import { fold } from "#platform/base/text.ts";
import { isAmong } from "./address.ts";
import { firstMailbox } from "./headers.ts";
import type { Address } from "./mail.ts";
import { baseSubject } from "./subject.ts";

/** The lines with which a mail program introduces another mail. */
export interface QuoteHeader {
  length: number;
  author: Address | null;
  /** What its title calls the mail below. "rule" is a title in other words, or a plain line. */
  title?: "forward" | "original" | "rule";
  /** It could be the sender's own words, so it counts only above lines marked with ">". */
  weak?: boolean;
}

/** What the mail itself tells about the headers in it. */
export interface Surroundings {
  subject: string;
  ours: readonly string[];
  /** The name under which the sender signs, and was written to. */
  senderName: string;
}

/** Longer lines are prose. The bound also keeps the patterns below cheap on any input. */
const LONGEST_LINE = 400;
const MOST_FIELDS = 9;

const TIME = /(?<![\d.:])[0-2]?\d(?:[:.]|\s?[h時时]\s?)[0-5]\d(?![\d/]|\.\d{4})/u;
const DATE = /(?<!\d)(?:(?:19|20)\d\d|\d\d?[./-]\d\d?[./-]\d\d)(?!\d)/;
const ADDRESS = /(?<![^\s<>[\]():;,"'*])[^\s<>[\]():;,"'*@]+@[\p{L}\p{N}.-]*[\p{L}\p{N}]/u;
const FIELD = /^\*{0,2}(\p{L}[\p{L}\p{M} .'’-]{0,24}?)\s?\*{0,2}[:：](?!\/\/)\*{0,2}\s*(.*)$/u;
const RULE = /^[-_=—─]{8,}$/;
const FRAMED = /^[-_=—─]{2,} ?([^-_=—─].*?) ?[-_=—─]{2,}$/;
/** Most lines are prose, with no label, date or rule, and are passed over by this alone. */
const MAY_BEGIN = /[:：\d]|^[-_=—─]/;
const RUN_TOGETHER = /^-{4,}[^-]{3,40}-{4,} ?\p{L}{1,12} ?:/u;

// Shape decides. These words only vouch for a header that has too little of it, such as one with no address.
const WROTE =
  /(?:^|[\s>,])(?:wrote|writes|napsala?|nap[ií]sala?|napisała?|pisze|píše|schrieb|a écrit|escribió|ha scritto|escreveu|schreef|skrev|kirjoitti|írta|написала?|пишет)(?!\p{L})/iu;
const FROM_LABEL = /^(?:from|od|von|de|da|van|från|fra|от)$/i;
const DATE_LABEL =
  /^(?:sent|date|odesláno|odoslané|datum|dátum|gesendet|envoyé|enviado|inviato|verzonden|wysłano|data|отправлено)$/i;
const ORIGINAL =
  /^(?:original (?:message|e-?mail)|reply message|p[uo]vodn[ia]? ?(?:[zs]prava|e-?mail)|ursprungliche nachricht|original-nachricht|message d'origine|mensaje original|messaggio originale|wiadomosc oryginalna|oryginalna wiadomosc)$/;
const FORWARDED =
  /^[- ]*(?:(?:begin )?forwarded message|přeposlan[áý] (?:zpráva|e-?mail)|začátek přeposílané zprávy|(?:anfang der )?weitergeleiteten? nachricht|message transféré|mensaje reenviado|messaggio inoltrato|wiadomość przekazana|vidarebefordrat meddelande|videresendt (?:meddelelse|melding)|doorgestuurd bericht)(?:[ :-]*$| from .*-$)/i;

/** Zoho's plain part may run the quote on after the frame that introduces it. */
export function linesOf(text: string): string[] {
  const parted = text.replace(/^( ?-{4} [^\n]{20,300}? -{3,4})(?=[^\s-])/gm, (frame) =>
    isFramedAttribution(frame.trim()) ? `${frame}\n` : frame,
  );
  return parted.split("\n").map((line) => (line.trim() === "" ? "" : line));
}

export function isQuoted(line: string): boolean {
  return /^ {0,3}>/.test(line);
}

export function withoutQuoteMarks(line: string): string {
  return isQuoted(line) ? line.replace(/^[ >]+/, "") : line;
}

/** The header that begins at this line, if any. The lines are without their quote marks. */
export function quoteHeaderAt(lines: string[], at: number, around: Surroundings): QuoteHeader | undefined {
  const line = lineAt(lines, at);
  if (!MAY_BEGIN.test(line) && !FORWARDED.test(line)) return undefined;
  // Zoho frames its "On … wrote" like a title.
  const zoho = line.startsWith("--") && [line, `${line} ${lineAt(lines, at + 1)}`].findIndex(isFramedAttribution) + 1;
  if (zoho) return { length: zoho, author: authorIn(lines.slice(at, at + zoho).join(" ")) };
  const framed = FRAMED.exec(line)?.[1];
  const title = titleOf(line, framed);
  // Samsung runs the title and the fields together.
  if (RUN_TOGETHER.test(line) && hasMoment(line) && ADDRESS.test(line)) return { length: 1, author: authorIn(line) };
  if (!title) return fieldsAt(lines, at, around, false) ?? attributionAt(lines, at, around);
  const gap = [1, 2, 3].find((offset) => lineAt(lines, at + offset) !== "") ?? 1;
  const fields = fieldsAt(lines, at + gap, around, title);
  if (fields) return { ...fields, length: gap + fields.length, title };
  return title === "rule" ? undefined : { length: 1, author: authorIn(line), title };
}

function isFramedAttribution(text: string): boolean {
  return hasMoment(text) && FRAMED.test(text) && (ADDRESS.test(text) || WROTE.test(text));
}

function titleOf(line: string, framed: string | undefined): QuoteHeader["title"] {
  if (FORWARDED.test(line)) return "forward";
  if (framed && ORIGINAL.test(fold(framed))) return "original";
  return framed || RULE.test(line) ? "rule" : undefined;
}

/** "From: … Sent: … To: … Subject: …" in any language. A customer's own list of details must not pass for it. */
function fieldsAt(
  lines: string[],
  at: number,
  { subject, ours, senderName }: Surroundings,
  title: QuoteHeader["title"] | false,
): QuoteHeader | undefined {
  const { fields, length } = readFields(lines, at);
  if (fields.length === 0) return undefined;
  const from = fields.find(({ label }) => FROM_LABEL.test(label));
  const author = authorIn((from ?? fields.slice(0, 2).find(({ value }) => !hasMoment(value)))?.value ?? "");
  if (title && title !== "rule") return { length, author };
  if (fields.length < 3) return undefined;

  const addresses = fields.flatMap(({ value }) => ADDRESS.exec(value)?.[0] ?? []);
  const timed = fields.some(({ value }) => hasMoment(value));
  const dated = timed || fields.some(({ value }) => DATE.test(value));
  const topic = baseSubject(subject);
  const named = topic !== "" && fields.some(({ value }) => baseSubject(value) === topic);
  const isFull = fields.length > 3;
  const toSender = senderName !== "" && fields.slice(2).some(({ value }) => value && senderName.startsWith(value));
  const isHeader =
    (isFull && ((timed && toSender) || (author?.name && isAmong(author.address, ours)))) ||
    (from && (DATE_LABEL.test(fields[1]?.label ?? "") || (dated && addresses.length > 0))) ||
    (dated && addresses.some((address) => isAmong(address, ours))) ||
    (timed && (named || (author && (title || addresses.length > 1)))) ||
    (named && author);
  return isHeader ? { length, author } : undefined;
}

function readFields(lines: string[], start: number) {
  const fields: { label: string; value: string }[] = [];
  const isField = (at: number) => FIELD.test(lineAt(lines, at));
  if (!isField(start)) return { fields, length: 0 };
  // HTML that has each field in a paragraph leaves blank lines between them.
  const step = lineAt(lines, start + 1) === "" && isField(start + 2) && lineAt(lines, start + 3) === "" ? 2 : 1;
  let end = start;
  for (let at = start; at < start + MOST_FIELDS * step; at += step) {
    const line = lineAt(lines, at);
    const [, label, value = ""] = FIELD.exec(line) ?? [];
    const last = fields.at(-1);
    // A long list of recipients is wrapped.
    if (!label && last && step === 1 && line.includes("@") && isField(at + 1)) last.value += ` ${line}`;
    else if (label) fields.push({ label, value });
    else break;
    end = at + 1;
  }
  return { fields, length: end - start };
}

/** "On …, Jane <…> wrote:" in any language, which mail programs wrap when it is long. */
function attributionAt(lines: string[], at: number, { ours }: Surroundings): QuoteHeader | undefined {
  let text = lineAt(lines, at);
  let length = 1;
  const isUnfinished = () => (DATE.test(text) || TIME.test(text)) && !/[:：!?]$|\p{L}{4}\.$/u.test(text);
  while (length < 3 && isUnfinished()) {
    const next = lineAt(lines, at + length);
    if (next === "" || DATE.test(next) || FIELD.exec(next)?.[2]) break;
    text += ` ${next}`;
    length++;
  }
  const first = lineAt(lines, at);
  if (!/[:：]$/.test(text))
    return /^\d[\d./-]{7,10}[ ,][^@]*@.*>$/.test(first) ? { length: 1, author: authorIn(first) } : undefined;
  const small = text.match(/(?<=^| )\p{Ll}[\p{L}.,()]*(?= |:|$)/gu)?.length ?? 0;
  if (small > 10 || /[!?] /.test(text)) return undefined;
  const author = authorIn(text);
  const wrote = WROTE.test(text);
  const timed = TIME.test(text);
  const dated = DATE.test(text);
  const addressed = author && (/@[^\s>]+ ?>/.test(text) || isAmong(author.address, ours));
  if ((addressed && (timed || dated)) || (wrote && (timed || author)) || (author && timed && dated))
    return { length, author };
  return ((wrote || author || (timed && dated)) && small <= 4) || (wrote && dated)
    ? { length, author, weak: true }
    : undefined;
}

function hasMoment(text: string): boolean {
  return TIME.test(text) && DATE.test(text);
}

function authorIn(text: string): Address | null {
  const found = ADDRESS.exec(text);
  const mailbox = found && firstMailbox(`<${found[0]}>`);
  if (!mailbox) return null;
  const before = text.slice(0, found.index).replace(/mailto:$|["'*<[(]/g, "");
  return { ...mailbox, name: /\d/.test(before) ? "" : before.trim() };
}

/** Without the marks for the direction of writing that Windows puts around every part of a date. */
function lineAt(lines: string[], at: number): string {
  const line = lines[at] ?? "";
  if (line.length > LONGEST_LINE) return "…";
  return /[^ -~]/.test(line)
    ? line
        .replace(/\p{Cf}/gu, "")
        .replace(/\s/g, " ")
        .trim()
    : line.trim();
}
