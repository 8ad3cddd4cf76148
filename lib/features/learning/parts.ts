import { type Sentence, sentenceOf } from "./reading.ts";

/** A piece of a mail that could be a request by itself. */
export interface Part extends Sentence {
  /** The last two are cut blindly: a `half` out of a punctuated sentence, a `stretch` out of one with no end mark. */
  cut: "sentence" | "clause" | "run-on" | "half" | "stretch";
}

const before = (words: string) => `\\s(?=(?:${words.replaceAll(", ", "|")})[\\s,:])`;

/** These nearly always open a new matter, so they end a sentence as a full stop does. */
const NEW_MATTER = new RegExp(
  before(
    `and also, oh and, by the way, btw, in addition, additionally, separately, (?:one more|another) (?:thing|question), a tak[éey], a je[sš]t[eě], a z[aá]rove[nň], mimochodem, krom[eě] toho, und auch, au(?:ß|ss)erdem, et aussi, а также`,
  ),
  "iu",
);

const CLAUSE_END = new RegExp(
  `[,;，；、]|\\s[-–—/&+]\\s|[.!?…](?=\\p{L})|${before("and, also, but, plus, then, as well as, ale, und, aber, et, mais, и, но")}`,
  "u",
);

/** A capital, or a change of script, may start a sentence whose full stop was left out. It may also be a name. */
const RUN_ON =
  /(?<=\p{Ll})\s(?=\p{Lu}\p{Ll}|I\s)|(?<=\p{sc=Latin})\s(?=[\p{L}--\p{sc=Latin}])|(?<=[\p{L}--\p{sc=Latin}])\s(?=\p{sc=Latin})/v;

/** Fewer words say too little to be judged alone, and stay with their neighbours. */
const FEWEST_WORDS = 3;
/** The words at either end of an unpunctuated text that are judged apart. */
const END_WORDS = { fewest: 4, most: 7 };

export function wholeSentences(sentences: Sentence[]): Part[] {
  return sentences.flatMap((sentence) => splitAt(NEW_MATTER, sentence)).map((one) => ({ ...one, cut: "sentence" }));
}

/** The clauses of a sentence, and the pieces of those in which two requests could hide with nothing between them. */
export function partsWithin(sentence: Sentence): Part[] {
  const named = (pieces: Sentence[], cut: Part["cut"]) =>
    pieces.length > 1 ? pieces.map((one) => ({ ...one, cut })) : [];
  const punctuated = /[.!?。！？]\s*$/.test(sentence.text);
  const clauses = splitAt(CLAUSE_END, sentence);
  return [
    ...named(clauses, "clause"),
    ...clauses.flatMap((clause) => [...named(splitAt(RUN_ON, clause), "run-on"), ...cutBlindly(clause, punctuated)]),
  ];
}

function splitAt(boundary: RegExp, sentence: Sentence): Sentence[] {
  const texts = sentence.text.split(boundary);
  if (texts.length === 1) return [sentence];
  const pieces: Sentence[] = [];
  for (const piece of texts.map(sentenceOf)) {
    const last = pieces.at(-1);
    if (last && last.words.length < FEWEST_WORDS) pieces[pieces.length - 1] = joined(last, piece);
    else pieces.push(piece);
  }
  const [previous, last] = pieces.slice(-2);
  return previous && last && last.words.length < FEWEST_WORDS - 1
    ? [...pieces.slice(0, -2), joined(previous, last)]
    : pieces;
}

const joined = (one: Sentence, other: Sentence) => sentenceOf(`${one.text} ${other.text}`);

function cutBlindly({ words }: Sentence, punctuated: boolean): Part[] {
  if (words.length < 2 * END_WORDS.fewest) return [];
  const middle = Math.round(words.length / 2);
  const end = Math.min(END_WORDS.most, Math.max(END_WORDS.fewest, Math.round(words.length / 3)));
  return [...new Set(punctuated ? [middle] : [middle, end, words.length - end])]
    .flatMap((place) => [words.slice(0, place), words.slice(place)])
    .map((some) => ({ hash: 0, text: "", words: some, cut: punctuated ? "half" : "stretch" }));
}
