import { isAmong } from "./address.ts";
import { splitBoilerplate } from "./boilerplate.ts";
import { READ_LENGTH } from "./limits.ts";
import type { Address, Mail } from "./mail.ts";
import { isQuoted, linesOf, quoteHeaderAt, type Surroundings, withoutQuoteMarks } from "./quote-header.ts";
import { isForwardSubject } from "./subject.ts";

export type Reading = Pick<Mail, "newText" | "doubtful" | "signature" | "forwardedFrom">;

export interface Context extends Surroundings {
  isReply: boolean;
  /** Our own mail keeps its signature, which is how a quote of it is known again. */
  isOwn: boolean;
}

/** Of what is too long to be read, such as the rest of a pasted log, the end is kept as doubtful. */
const END_LENGTH = 10_000;

/** The words of one author: the sender, or whoever wrote a forwarded mail. */
interface Passage {
  header: string[];
  author: Address | null;
  lines: string[];
}

/**
 * Tells what was newly written from what is quoted. Answers between and below marked lines are new. So is what a
 * forward carries, because that is the matter at hand, unless we wrote it. The quoted part stays doubtful until
 * `compareQuote` has seen the mail that it quotes.
 */
export function readNewText(text: string, enclosed: string[], context: Context): Reading {
  const whole = [text, ...enclosed];
  const bodies = whole.map((body) => splitQuote(body.slice(0, READ_LENGTH).toWellFormed(), context));
  const passages = bodies.flatMap((body) => body.passages);
  const parts = passages.map(({ header, author, lines }) => {
    const body = lines.join("\n");
    const name = header.length > 0 ? (author?.name ?? "") : context.senderName;
    const { written, boilerplate } = context.isOwn ? { written: body, boilerplate: "" } : splitBoilerplate(body, name);
    return { written: [...header, written].join("\n"), boilerplate };
  });
  const ends = whole.map((body) => body.slice(READ_LENGTH).slice(-END_LENGTH).toWellFormed());
  const doubtful = tidy([...bodies.map(({ quoted }) => quoted.join("\n")), ...ends].join("\n\n"));
  const signature = tidy(parts.map(({ boilerplate }) => boilerplate).join("\n\n"));
  const forwardedFrom = passages.find(({ author }) => author)?.author;
  return {
    newText: tidy(parts.map(({ written }) => written).join("\n")),
    ...(doubtful && { doubtful }),
    ...(signature && { signature }),
    ...(forwardedFrom && { forwardedFrom }),
  };
}

function splitQuote(text: string, context: Context): { passages: Passage[]; quoted: string[] } {
  const lines = linesOf(text);
  const bare = lines.map(withoutQuoteMarks);
  let passage: Passage = { header: [], author: null, lines: [] };
  const passages = [passage];
  const quoted: string[] = [];
  let forwarding = isForwardSubject(context.subject);
  // A forwarded mail may be marked like a quote.
  let marksQuote = !forwarding;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    const marked = isQuoted(line);
    const header =
      marked && marksQuote && (context.isReply || quoted.length > 0) ? undefined : quoteHeaderAt(bare, at, context);
    if (header) {
      const end = at + header.length;
      const byUs = !!header.author && isAmong(header.author.address, context.ours);
      const aboveMarks = marked || isQuoted(lines.slice(end, end + 4).find((next) => next !== "") ?? "");
      // In a first mail, a ruled-off header with a stranger's address is an enclosed mail or a form's entry.
      forwarding ||= header.title === "forward" || (!context.isReply && header.title === "rule" && !!header.author);
      if (forwarding && !byUs && !header.weak) {
        passage = { header: withoutRecipients(bare.slice(at, end)), author: header.author, lines: [] };
        passages.push(passage);
        marksQuote = false;
        at = end - 1;
        continue;
      }
      if (aboveMarks && (byUs || !forwarding)) {
        quoted.push(...lines.slice(at, end));
        marksQuote = true;
        at = end - 1;
        continue;
      }
      // Contact forms lay a first message out just like a quote: "From: … Date: …", or "Jane wrote:".
      if (!header.weak && (context.isReply || byUs || header.title === "original"))
        return { passages, quoted: quoted.concat(lines.slice(at)) };
    }
    if (marksQuote && (marked || isWrappedTail(lines, at))) quoted.push(line);
    else passage.lines.push(bare[at] ?? "");
  }
  return { passages, quoted };
}

/** Some programs wrap a long quoted line and leave its end unmarked. */
function isWrappedTail(lines: string[], at: number): boolean {
  const above = lines[at - 1] ?? "";
  if (above.length < 60 || !isQuoted(above) || !isQuoted(lines[at + 1] ?? "")) return false;
  return /^\p{Ll}/u.test(lines[at] ?? "") && !/[.!?:]\s?$/.test(above.slice(-2));
}

/** An address such as returns@ is no word of the customer's. */
function withoutRecipients(header: string[]): string[] {
  const first = header.findIndex((line) => line.includes("@"));
  return header.filter((line, position) => position <= first || !line.includes("@"));
}

/** With single blank lines, and no rule left at the end. */
export function tidy(text: string): string {
  const lines = text.replace(/\n{3,}/g, "\n\n").split("\n");
  while (/^(?:[-_=*]{2,})?$/.test(lines.at(-1)?.trim() ?? "none")) lines.pop();
  return lines.join("\n").trim();
}
