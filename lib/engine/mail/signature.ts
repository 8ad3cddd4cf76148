import { wordsOf } from "#platform/base/text.ts";
import {
  ADVERTISING,
  AFTERTHOUGHT,
  CLOSING,
  DEVICE,
  isPersonal,
  LEGAL_TERMS,
  plain,
  REQUEST,
} from "./boilerplate-words.ts";

const LONGEST_SIGNATURE_LINE = 200;
/** Below contact details, a paragraph this long in which nobody speaks for themselves is a footer in any language. */
const FOOTER_WORDS = 30;

const COMPANY =
  /(?:\b(?:ltd|llc|inc|plc|gmbh|corp|s\. ?r\. ?o|a\. ?s|z o\. ?o|b\.v|s\.a|aps)\b\.?|\b(?:ab|ag|oy|a\/s)$)/;
const LINK = /@|www\.|https?:/;
const PHONE = /\+\d[\d ()-]{7}|\b(?:tel|phone|mob|fax|[tmpf])\w{0,6}[.:]+ ?[\d(+]|\b\d{3} \d{3} \d{3}\b/;
const NAME = /^(?:\p{Lu}[\p{L}.'’-]*)(?: \p{Lu}[\p{L}.'’-]*){0,3}$/u;

/** The positions of the lines that belong to a signature. */
export function signatureLines(lines: string[], senderName: string): Set<number> {
  const folded = lines.map((line) => (line.length > LONGEST_SIGNATURE_LINE ? "…" : plain(line)));
  const found = new Set(folded.flatMap((line, at) => (DEVICE.test(line) ? at : [])));
  const start = signatureStart(lines, folded, plain(senderName));
  if (start < 0) return found;
  const delimited = folded[start] === "--";
  let formal = delimited;
  for (let from = start, to = start; from < lines.length; from = ++to) {
    while (to < lines.length && folded[to] !== "") to++;
    const paragraph = plain(lines.slice(from, to).join(" "));
    const isFooter = from > start && isFooterText(paragraph, formal);
    const isBlock = from === start || (delimited && from === start + 2) || hasContact(paragraph);
    for (let at = from; at < to; at++) {
      const line = lines[at]?.trim() ?? "";
      const words = plain(line);
      if (found.has(at) || (at === start && NAME.test(line))) continue;
      // Mail programs put the signature right below its delimiter, so a mere sentence there is part of it.
      if (!isFooter && (delimited && from === start ? isPersonal(words) : isWritten(words))) break;
      // An address or a number below a name may be what the mail is about.
      const isDetail = !delimited && /\d/.test(words) && !hasContact(words) && !ADVERTISING.test(words);
      if (isFooter || (!isDetail && (isBlock || isTitle(line) || ADVERTISING.test(words)))) found.add(at);
      formal ||= hasContact(words);
    }
  }
  return found;
}

function isFooterText(words: string, belowContact: boolean): boolean {
  if (isPersonal(words) || REQUEST.test(words)) return false;
  return new Set(words.match(LEGAL_TERMS)).size >= 2 || (belowContact && words.split(" ").length >= FOOTER_WORDS);
}

/** The line "-- ", or the sender's name, known by the From header, a closing above it or a company or phone below it. */
function signatureStart(lines: string[], folded: string[], senderName: string): number {
  const [firstName = ""] = senderName.split(" ");
  let above = "";
  let hasSpoken = false;
  for (const [at, words] of folded.entries()) {
    if (words === "") continue;
    const next = folded[at + 1] || folded[at + 2] || "";
    if (words === "--" && (lines[at] === "-- " || !isWritten(next))) return at;
    const name = lines[at]?.trim().split(/ ?[,|/–—] ?| - /, 1)[0] ?? "";
    const beginsParagraph = folded[at - 1] === "";
    const mayEnd = hasSpoken || (beginsParagraph && above.split(" ").length > 2);
    // After a colon, a name begins an address or is a form's value.
    if (mayEnd && !above.endsWith(":") && words !== "…") {
      const isSender = firstName !== "" && words.includes(firstName) && [senderName, firstName].includes(plain(name));
      const beginsCard = () => beginsParagraph && name.includes(" ") && isCard(folded.slice(at, at + 4));
      const isName = isSender || (NAME.test(name) && (CLOSING.test(above) || beginsCard()));
      if (isName && !CLOSING.test(words) && !isWritten(words)) return at;
    }
    hasSpoken ||= words === "…" || /[.!?。？]$/.test(words) || CLOSING.test(words) || isWritten(words);
    above = words;
  }
  return -1;
}

function isCard(lines: string[]): boolean {
  const end = lines.findIndex((words) => COMPANY.test(words) || PHONE.test(words));
  return end >= 0 && !lines.slice(0, end + 1).some(isWritten);
}

/** A sentence of the sender's, and not a title, an address or a slogan. */
function isWritten(words: string): boolean {
  if (isPersonal(words)) return true;
  if (ADVERTISING.test(words)) return false;
  if (AFTERTHOUGHT.test(words)) return true;
  if (/[|•·]/.test(words) || COMPANY.test(words.slice(-10))) return false;
  return /\p{L}{3}[.!]+$|[。！]$/u.test(words) || wordsOf(words).length > (hasContact(words) ? 16 : 7);
}

function hasContact(words: string): boolean {
  return words.length < 5 * LONGEST_SIGNATURE_LINE && (LINK.test(words) || PHONE.test(words) || COMPANY.test(words));
}

/** Such as "Head of Returns". */
function isTitle(line: string): boolean {
  const words = line.match(/\p{L}{4,}/gu) ?? [];
  return words.length > 1 && words.every((word) => /^\p{Lu}\p{Ll}/u.test(word));
}
