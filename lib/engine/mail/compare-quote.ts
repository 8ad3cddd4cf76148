import { splitBoilerplate } from "./boilerplate.ts";
import type { Mail } from "./mail.ts";
import { tidy } from "./new-text.ts";
import { quoteHeaderAt, type Surroundings, withoutQuoteMarks } from "./quote-header.ts";
import { sharedRuns, type Word, wordsIn } from "./shared-words.ts";

export type EarlierMail = Pick<Mail, "messageId" | "from" | "newText" | "doubtful" | "signature">;

/** These bound the work for one mail. What lies past them stays doubtful. */
const LONGEST_QUOTE = 100_000;
const MOST_EARLIER = 30;
/** With this share of its words in a quote, a mail is the one quoted, and not another made from the same template. */
const NEARLY_ALL = 0.9;
const LONG_RUN = 8;

/**
 * Settles the doubtful part of a mail by the earlier mail of its thread, given oldest first. In the quote of a mail
 * that we hold, what nobody wrote before is new. The quote of any other mail stays doubtful.
 */
export function compareQuote(mail: Mail, earlier: EarlierMail[]): Mail {
  const parent = earlier.findLast(({ messageId }) => messageId !== null && messageId === mail.references.at(-1));
  const { doubtful: quote, ...rest } = parent ? withUnmarkedQuote(mail, parent) : mail;
  if (!quote || earlier.length === 0) return mail;
  const senderName = mail.from?.name ?? "";
  const around = { subject: mail.subject, ours: mail.to.map(({ address }) => address), senderName };
  const cut = quote.length > LONGEST_QUOTE ? quote.lastIndexOf("\n", LONGEST_QUOTE) + 1 : quote.length;
  const { lines, sectionOf } = withoutHeaders(quote.slice(0, cut), around);
  const words = wordsIn(lines);
  const { old, known } = findOld(words, sectionOf, newestOf(earlier), parent, around);

  const left = leftOf(lines, words, old);
  const textOf = (isKnown: boolean) =>
    tidy(left.filter((_, line) => known.has(sectionOf[line]) === isKnown).join("\n"));
  // Their gateway's banner on our mail, and their footer below it, are in no stored mail either.
  const { written, boilerplate } = splitBoilerplate(textOf(true), senderName);
  const doubtful = tidy(
    `${known.size === 0 && old.includes(0) ? quote.slice(0, cut) : textOf(false)}\n${quote.slice(cut)}`,
  );
  const signature = tidy(`${mail.signature ?? ""}\n\n${boilerplate}`);
  return {
    ...rest,
    newText: tidy(`${rest.newText}\n\n${written}`),
    ...(doubtful && { doubtful }),
    ...(signature && { signature }),
  };
}

/** Marks the words that an earlier mail has, and names the sections that quote one of those mails. */
function findOld(
  words: Word[],
  sectionOf: number[],
  earlier: EarlierMail[],
  parent: EarlierMail | undefined,
  around: Surroundings,
) {
  const old = new Uint8Array(words.length);
  const known = new Set<number | undefined>();
  const sectionAt = (position: number) => sectionOf[words[position]?.line ?? -1];

  for (const other of earlier) {
    if (!old.includes(0)) break;
    const { original, ownLength } = wordsOfEarlier(other, around);
    const runs = sharedRuns(words, original, old);
    const shares = new Map<number | undefined, number>();
    for (const { inQuote, inOriginal, length } of runs)
      for (let offset = 0; offset < length && inOriginal + offset < ownLength; offset++)
        shares.set(sectionAt(inQuote + offset), (shares.get(sectionAt(inQuote + offset)) ?? 0) + 1);
    // The mail that is answered comes first, and its quote may be trimmed to a line.
    const section = [...shares].find(([section, share]) =>
      other === parent && section === sectionAt(0)
        ? share >= Math.min(3, ownLength)
        : share >= Math.max(3, NEARLY_ALL * ownLength),
    )?.[0];
    if (section !== undefined) known.add(section);
    for (const { inQuote, length } of runs) {
      const beginsLine = words[inQuote]?.line !== words[inQuote - 1]?.line;
      const isSure = sectionAt(inQuote) === section || length >= LONG_RUN || (beginsLine && length > 3);
      if (isSure) old.fill(1, inQuote, inQuote + length);
    }
  }

  return { old, known };
}

/** Newest first, and only as many as fit the bounds. */
function newestOf(earlier: EarlierMail[]): EarlierMail[] {
  const newest: EarlierMail[] = [];
  let length = 0;
  for (const mail of earlier.slice(-MOST_EARLIER).reverse()) {
    if (length > LONGEST_QUOTE) break;
    newest.push(mail);
    length += lengthOf(mail);
  }
  return newest;
}

export function lengthOf({ newText, doubtful = "", signature = "" }: EarlierMail): number {
  return newText.length + doubtful.length + signature.length;
}

/** A quote with no header of any known shape is still known by its words, when it is whole and somebody else's. */
function withUnmarkedQuote(mail: Mail, parent: EarlierMail): Mail {
  if (parent.from?.address === mail.from?.address || mail.forwardedFrom || mail.newText.length > LONGEST_QUOTE)
    return mail;
  const lines = mail.newText.split("\n");
  const words = wordsIn(lines);
  // Any signature has left the new text by now, and so must ours.
  const { written } = splitBoilerplate(parent.newText.slice(0, LONGEST_QUOTE), "");
  const original = wordsIn(written.split("\n"));
  const runs = sharedRuns(words, original, new Uint8Array(words.length));
  const shared = runs.reduce((total, { length }) => total + length, 0);
  const first = runs.reduce((least, { inQuote }) => Math.min(least, inQuote), words.length);
  const line = words[first]?.line;
  if (shared < Math.max(5, NEARLY_ALL * original.length) || words[first - 1]?.line === line) return mail;
  const doubtful = tidy(`${lines.slice(line).join("\n")}\n\n${mail.doubtful ?? ""}`);
  return { ...mail, newText: tidy(lines.slice(0, line).join("\n")), doubtful };
}

/** Each header begins a section, which is one quoted mail. */
function withoutHeaders(quote: string, around: Surroundings): { lines: string[]; sectionOf: number[] } {
  const all = quote.split("\n").map(withoutQuoteMarks);
  const lines: string[] = [];
  const sectionOf: number[] = [];
  let section = 0;
  for (let at = 0; at < all.length; at++) {
    const header = quoteHeaderAt(all, at, around);
    if (header) {
      section++;
      at += header.length - 1;
    }
    lines.push(header ? "" : (all[at] ?? ""));
    sectionOf.push(section);
  }
  return { lines, sectionOf };
}

/** Its author's own words come first. What it quotes from mail that we hold is left to that mail. */
function wordsOfEarlier({ newText, signature = "", doubtful = "" }: EarlierMail, around: Surroundings) {
  const [own = [], ...others] = [newText, signature, doubtful].map(
    (text) => withoutHeaders(text.slice(0, LONGEST_QUOTE), around).lines,
  );
  const original = wordsIn(own.concat(...others));
  return { original, ownLength: original.filter(({ line }) => line < own.length).length };
}

/** Each line with only its unknown words, and the marks that cling to them. */
function leftOf(lines: string[], words: Word[], old: Uint8Array): string[] {
  const pieces = lines.map((): string[] => []);
  for (let from = 0; from < words.length; from++) {
    const first = words[from];
    if (!first || old[from]) continue;
    const isOnLine = (position: number) => words[position]?.line === first.line;
    const before = isOnLine(from - 1) ? words[from - 1] : undefined;
    while (isOnLine(from + 1) && !old[from + 1]) from++;
    const after = isOnLine(from + 1) ? words[from + 1] : undefined;
    const piece = lines[first.line]?.slice(before?.end ?? 0, after?.start) ?? "";
    pieces[first.line]?.push((before ? piece.replace(/^[^\s\p{L}\p{N}[(]*/u, "") : piece).trim());
  }
  return pieces.map((piece) => piece.join(" "));
}
