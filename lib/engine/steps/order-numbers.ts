import type { Problem } from "#platform/base/errors.ts";
import { clip } from "#platform/base/text.ts";
import { plainKey } from "./keys.ts";
import { followsPlace, hasOtherLabel, seemsSomethingElse, withoutQuantities } from "./other-numbers.ts";

/** A word of the mail that may be an order's number. */
interface Mention {
  code: string;
  at: number;
}

const ORDER_WORD = "(?:objedn[aá]v\\p{L}{1,5}|zak[aá]z\\p{L}{1,4}|orders?|obj\\.|obj(?=[\\s:#]))";
const FILLER =
  '(?:[\\s:#("„“*–-]|s\\s|pod\\s|m[aá]\\s|[cč][ií]sl\\p{L}{1,2}|[cč][ií]?s?\\.|č|number|num\\.?|n[or]\\.?|id|je\\s|is\\s)';
const CODE = "(?!number|cislo)(?:[a-z]{1,10}[-/_]?)?\\d[a-z\\d]{0,24}(?:[-/_][a-z\\d]{1,12}){0,4}";
/** Long numbers are often typed in groups. */
const GROUPS = "(?:(?<=\\d) \\d{3,6}(?![\\p{L}\\d]|[.,/]\\d)){0,3}";
const NOT_A_CODE =
  "(?![\\p{L}\\d@]|[.,/-]\\d|,-|(?: \\d{3})?\\s?(?:K[cč]|CZK|EUR|USD|ks|pcs|pieces|kus[uůy]?|[€$£%])(?!\\p{L}))";
const AN_ORDER = `(${CODE}${GROUPS})${NOT_A_CODE}`;
const MORE_ORDERS = `(?:\\s?(?:,|a|and|&)\\s${FILLER}{0,4}${AN_ORDER})?`;

const NAMED = [
  new RegExp(`(?<![\\p{L}\\d])((?:OBJ|ORD(?:ER)?)[-/_]?(?=\\d|(?<=[-/_]))${CODE})${NOT_A_CODE}`, "dgiu"),
  new RegExp(`(?<!\\p{L})${ORDER_WORD}${FILLER}{0,10}?${AN_ORDER}${MORE_ORDERS}`, "dgiu"),
];
/** These count only when nothing surer is found. */
const HINTED = [new RegExp(`#${AN_ORDER}`, "dgiu"), new RegExp(`^[^\\n]*\\n(${CODE})[.!]?$`, "dgiu")];

const WORD = /[\p{L}\d]+(?:(?:[-/_]|(?<=\d)\.(?=\d))[\p{L}\d]+)*/gu;
/** It finds the digits and looks back, which is fifty times faster than trying every word. */
const WORD_IN_PARTS = / \d{3,8}(?![\p{L}\d])(?<=(?<![\p{L}\d])([\p{L}\d]{1,6} \d+))/dgu;
const NUMBER_SIGN = /(?:#|\b(?:n[or]|num|number|id)\.?|[cč]\.|[cč][ií]sl\p{L}{1,2})[\s:]{0,3}(?:(?:is|je) )?$/iu;
const AFTER_ORDER_WORD = new RegExp(`${ORDER_WORD}${FILLER}{0,10}$`, "iu");
const AFTER_LINK = /(?:#|(?<!\p{L})(?:and|or|but|not|is|about|a|i|nebo|ale|je) )$/iu;
const LEAD = 60;

/**
 * Every order that the text seems to speak of. `known` are keys of the sender's own rows, which need no label.
 * Nor does a number that looks like one already found, unless its surroundings make it something else.
 */
export function findOrderNumbers(text: string, known: string[] = []): string[] {
  const before = ({ at }: Mention) => text.slice(Math.max(0, at - LEAD), at);
  const isSomethingElse = (mention: Mention) => hasOtherLabel(before(mention));
  const matching = (signs: RegExp[]) =>
    apart(signs.flatMap((sign) => mentionsBy(sign, text)).filter((one) => isOrderNumber(one.code, before(one))));
  const rest = withoutQuantities(text);
  const keys = new Set(known.map(plainKey));
  const own = ownKeysIn(rest, keys).filter(
    (one) => one.code.length > 3 || NUMBER_SIGN.test(before(one)) || AFTER_ORDER_WORD.test(before(one)),
  );
  const named = matching(NAMED)
    .flatMap(unjoined)
    .map((one) => (keys.has(plainKey(one.code)) ? one : (ownPartOf(one, keys) ?? one)));
  const sure = apart([...named, ...own.filter((one) => !isSomethingElse(one))]);
  const hinted = () => matching(HINTED).filter((one) => !isSomethingElse(one));
  const found = sure.length > 0 ? sure : own.length > 0 ? apart(own) : hinted();
  const [first] = found;
  if (!first) return [];
  const rivals = wordsWithDigits(rest).filter((one) => {
    if (!looksLike(one.code, first.code)) return false;
    const lead = before(one);
    const standsOut = (one.code.length > 3 || AFTER_LINK.test(lead)) && !/[/=]$/.test(lead);
    if (!standsOut || isSomethingElse(one) || followsPlace(rest.slice(one.at - lead.length, one.at))) return false;
    const end = one.at + one.code.length;
    return areNeighbours(one.code, first.code) || !seemsSomethingElse(lead, one.code, text.slice(end, end + 8));
  });
  // "Order WEB-20871" may go on as plain "20871".
  const isAnother = ({ code }: Mention) => !isSameOrder(code, first.code);
  return [first, ...apart([...found, ...rivals]).filter(isAnother)].map(({ code }) => code);
}

function mentionsBy(pattern: RegExp, text: string): Mention[] {
  return [...text.matchAll(pattern)].flatMap((match) => {
    const [whole, ...groups] = match;
    if (groups.length === 0) return { code: whole, at: match.index };
    return groups.flatMap((code, group) => (code ? { code, at: match.indices?.[group + 1]?.[0] ?? match.index } : []));
  });
}

/** Of mentions that overlap, the one that is listed first. A few are enough to tell one order from several. */
function apart(mentions: Mention[]): Mention[] {
  const distinct = [...Map.groupBy(mentions, ({ code }) => code).values()].slice(0, 50);
  const overlap = (a: Mention, b: Mention) => a.at < b.at + b.code.length && b.at < a.at + a.code.length;
  const kept: Mention[] = [];
  for (const one of distinct.flatMap((same) => same.slice(0, 20)))
    if (!kept.some((other) => overlap(one, other))) kept.push(one);
  return kept;
}

function ownKeysIn(text: string, keys: Set<string>): Mention[] {
  if (keys.size === 0) return [];
  const words = [...keys].every((key) => /\d/.test(key)) ? wordsWithDigits(text) : mentionsBy(WORD, text);
  return [...mentionsBy(WORD_IN_PARTS, text), ...words].filter(({ code }) => keys.has(plainKey(code)));
}

/** Most of a mail's words have none, and comparing them costs more than all the rest. */
function wordsWithDigits(text: string): Mention[] {
  return mentionsBy(/(?<!\S)[^\s\d]*\d\S*/g, text).flatMap((part) =>
    mentionsBy(WORD, part.code).flatMap(({ code, at }) => (/\d/.test(code) ? { code, at: part.at + at } : [])),
  );
}

/** "20871/20872" is two orders, where "2026/0042" is one. */
function unjoined(mention: Mention): Mention[] {
  const [one = "", other = "", ...more] = mention.code.split(/[ /]/);
  if (more.length > 0 || one.length < 5 || !areNeighbours(one, other)) return [mention];
  return [
    { code: one, at: mention.at },
    { code: other, at: mention.at + one.length + 1 },
  ];
}

/** A shop may print WEB-20871 and export 20871. */
function ownPartOf({ code, at }: Mention, keys: Set<string>): Mention | undefined {
  const part = withoutPrefix(code);
  return keys.has(plainKey(part)) ? { code: part, at: at + code.length - part.length } : undefined;
}

function isOrderNumber(code: string, before: string): boolean {
  if (/^\d{1,2}[/-]\d{1,2}[/-]\d{4}$|^\d{4}-\d\d-\d\d$/.test(code)) return false;
  const isRandomCode = /^[A-Z\d_-]{6,}$/.test(code);
  return /(?:\d\D*){3}/.test(code) || isRandomCode || (/\d\d/.test(code) && NUMBER_SIGN.test(before));
}

const withoutPrefix = (code: string) => code.replace(/^\p{L}+[-/_]?(?=\d[\d/ -]*$)/u, "");

function isSameOrder(one: string, other: string): boolean {
  const [a, b] = [plainKey(one), plainKey(other)];
  return a === b || plainKey(withoutPrefix(one)) === b || a === plainKey(withoutPrefix(other));
}

/** Too close for chance, so weak signs of something else do not count. */
function areNeighbours(one: string, other: string): boolean {
  const [a, b] = [Number(withoutPrefix(one)), Number(withoutPrefix(other))];
  return Math.abs(a - b) <= Math.min(50, b / 200);
}

/** Whether a shop that gave out `model` could have given out `code`. */
function looksLike(code: string, model: string): boolean {
  const isRandom = (text: string) => /^[A-Z\d]{6,}$/.test(text) && /[A-Z]/.test(text);
  if (isRandom(code) && isRandom(model.toUpperCase()) && code.length === model.length) return true;
  const [a, b] = [withoutPrefix(code), withoutPrefix(model).replaceAll(" ", "")];
  // As long as a phone number, it must also begin alike.
  if (/^\d{9,}$/.test(a) && a[0] !== b[0]) return false;
  const shapeOf = (text: string) => text.replace(/\p{L}/gu, "a").replace(/\d/g, "0");
  const justPastIt = a.length > 3 && Math.abs(Number(a) - Number(b)) < Number(b) / 10;
  return shapeOf(a) === shapeOf(b) || justPastIt;
}

export function severalOrders(numbers: unknown[]): Problem {
  const orders = clip(numbers.join(", "), 200);
  return {
    code: "several-orders",
    message: `The mail seems to be about more than one order: ${orders}.`,
    remedy: "Write a reply that covers each.",
    values: { orders },
    lacksData: true,
  };
}
