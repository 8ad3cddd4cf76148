import type { Features } from "./features.ts";
import { type Part, partsWithin } from "./parts.ts";
import { sentenceOf } from "./reading.ts";

// The model names what a mail asks for, but often not where. These are guesses at which words stand for what.

/** A part of a mail, as it looked before the mail was learned. */
export interface Seen extends Part {
  features: Features;
  /** By label. */
  likeness: Float64Array;
  /** How much it is like small talk and other words that ask for nothing. */
  aside: number;
}

export interface Request {
  label: number;
  /** False for a request that no category covers. */
  known: boolean;
  quote?: string;
}

/** Below this, a part shows no sign of its supposed category. */
const FAINT = 0.1;

export const likenessTo = ({ likeness }: Seen, label: number) => likeness[label] ?? 0;

/** The sentence that carries a mail with one request. */
export function coreOf(said: Seen[], { label, quote = "" }: Request): Seen | undefined {
  const quoted = sentenceOf(quote);
  const holding = said.filter((part) => quoted.words.length > 1 && holds(part, quoted));
  return best(holding.length > 0 ? holding : said, (part) => likenessTo(part, label) - part.aside / 2);
}

/** A part for each request that can be placed. A wrong guess does more harm than none. */
export function placeRequests(said: Seen[], requests: Request[], see: (part: Part) => Seen): Map<Seen, Request> {
  const placed = new Map(quotedAmong(said, requests).map(([part, request]) => [see(part), request]));
  const parts = said.length < requests.length ? said.flatMap((sentence) => finerThan(sentence, see)) : said;
  const free = new Set(parts.filter((part) => ![...placed.keys()].some((quote) => overlap(part, quote))));
  const known = requests.filter(({ known }) => known);
  const left = [...known, ...requests.filter(({ known }) => !known)].filter(
    (one) => ![...placed.values()].includes(one),
  );
  for (const request of left) {
    const others = known.filter((other) => other !== request);
    const likeOthers = (part: Seen) => Math.max(0, ...others.map(({ label }) => likenessTo(part, label)));
    const likeItself = (part: Seen) =>
      request.known ? likenessTo(part, request.label) : Math.min(part.words.length, 10) / 50 - part.aside;
    const part = best([...free], (one) => likeItself(one) - likeOthers(one));
    if (!part || (request.known && likeItself(part) < FAINT)) break;
    free.delete(part);
    placed.set(part, request);
  }
  return placed;
}

/** A quote counts if it stands in the mail, outside its small talk, and is that request's alone. */
function quotedAmong(said: Seen[], requests: Request[]): [Part, Request][] {
  const written = { words: said.flatMap(({ words }) => words) };
  const quotes = requests
    .map((request): [Part, Request] => [{ ...sentenceOf(request.quote ?? ""), cut: "clause" }, request])
    .filter(([quote]) => quote.words.length > 1 && holds(written, quote));
  return quotes.filter(([quote]) => !quotes.some(([other]) => other !== quote && overlap(quote, other)));
}

/** Its clauses, or else its two halves. */
function finerThan(sentence: Seen, see: (part: Part) => Seen): Seen[] {
  const parts = partsWithin(sentence);
  const [coarsest] = parts;
  if (!coarsest) return [sentence];
  const alike = parts.filter(({ cut }) => cut === coarsest.cut);
  return (coarsest.cut === "stretch" ? alike.slice(0, 2) : alike).map(see);
}

type Words = Pick<Part, "words">;
const holds = (whole: Words, part: Words) => ` ${whole.words.join(" ")} `.includes(` ${part.words.join(" ")} `);
const overlap = (one: Words, other: Words) => holds(one, other) || holds(other, one);

function best(parts: Seen[], score: (part: Seen) => number): Seen | undefined {
  return parts.toSorted((one, other) => score(other) - score(one))[0];
}
