import { type Sentence, sentenceOf } from "./reading.ts";

/** A piece of a mail that could be a request by itself. */
export interface Part extends Sentence {
  cut: "sentence" | "clause" | "stretch";
}

const before = (words: string) => `\\s(?=(?:${words.replaceAll(", ", "|")})[\\s,:])`;

/** These nearly always open a new matter, so they end a sentence as a full stop does. */
const NEW_MATTER = new RegExp(
  before(
    `and also, oh and, by the way, btw, in addition, additionally, separately, (?:one more|another) (?:thing|question), a tak[éey], a je[sš]t[eě], a z[aá]rove[nň], mimochodem, krom[eě] toho, und auch, au(?:ß|ss)erdem, et aussi, а также`,
  ),
  "iu",
);

/** A capital after a word in lower case may be a sentence whose full stop was left out. */
const CLAUSE_END = new RegExp(
  `[,;，；、]|\\s[-–—/&+]\\s|[.!?…](?=\\p{L})|(?<=\\p{Ll})\\s(?=\\p{Lu}\\p{Ll})|${before("and, also, but, plus, then, as well as, ale, und, aber, et, mais, и, но")}`,
  "u",
);

/** Fewer words say too little to be judged alone, and stay with their neighbours. */
const FEWEST_WORDS = 3;
const STRETCH_WORDS = 7;
const LONG_CLAUSE = 9;

export function wholeSentences(sentences: Sentence[]): Part[] {
  return sentences.flatMap((sentence) => splitAt(NEW_MATTER, sentence)).map((one) => ({ ...one, cut: "sentence" }));
}

/** The clauses of a sentence. With no punctuation to go by, a long one is also cut blindly into stretches. */
export function partsWithin(sentence: Sentence): Part[] {
  const clauses = splitAt(CLAUSE_END, sentence);
  return [
    ...(clauses.length > 1 ? clauses.map((clause): Part => ({ ...clause, cut: "clause" })) : []),
    ...clauses.flatMap(stretchesOf),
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

function stretchesOf({ words }: Sentence): Part[] {
  if (words.length < LONG_CLAUSE) return [];
  const count = Math.max(2, Math.round(words.length / STRETCH_WORDS));
  const edge = (place: number) => Math.round((place * words.length) / count);
  return Array.from({ length: count }, (_, place) => ({
    hash: 0,
    text: "",
    words: words.slice(edge(place), edge(place + 1)),
    cut: "stretch",
  }));
}
