import { languageOf } from "#engine/mail/language.ts";
import { isCourtesy } from "#features/topics/courtesy.ts";
import { FEWEST_SHARING } from "#features/topics/details.ts";
import type { Encode } from "#features/topics/meaning.ts";
import { particularIn } from "#features/topics/particulars.ts";
import { bodyOf, isCommon, likeness, type Sentence, sentencesOf } from "#features/topics/sentences.ts";
import { log } from "#platform/base/log.ts";
import { mapInSlices } from "#platform/base/slices.ts";
import { fold, wordsOf } from "#platform/base/text.ts";
import { similarity } from "#platform/encoder/vectors.ts";

/** `lacks-facts`: the team told this customer something about their own case, and the draft does not. */
export type Match = "same" | "lacks-facts" | "different";

const ALIKE = { sentence: 0.6, words: 0.3, meaning: 0.6 };
const NEGATION =
  /(?<!\p{L})(?:not|never|cannot|nelze|neni|nejsou|ne\p{L}+me|nicht|kein\p{L}*|pas|не)(?!\p{L})|n['’]t(?!\p{L})/u;
const YES_OR_NO = /^(?:(yes|ano|ja|oui|si|да)|no|ne|nein|non|нет)(?=[,.!])/u;

/** Compares drafts with what the team sent. `replies` are some of its answers, which show what it says on any topic. */
export async function matcher(replies: { group: string; text: string }[], encode?: Encode) {
  const groupsOf = new Map<string, Set<string>>();
  await mapInSlices(replies, ({ group, text }) => {
    for (const key of sentencesOf(text).map(keyOf)) groupsOf.set(key, (groupsOf.get(key) ?? new Set()).add(group));
  });
  const isStock = (sentence: Sentence) => (groupsOf.get(keyOf(sentence))?.size ?? 0) >= FEWEST_SHARING;

  return async (draft: string, sent: string): Promise<Match> => {
    const [ours, theirs] = [saidIn(draft), saidIn(sent)];
    const language = languageOf(sent) ?? languageOf(draft) ?? "en";
    const isOwn = (sentence: Sentence) => particularIn(sentence.text, language) || hasReference(sentence);
    if (theirs.some((sentence) => isOwn(sentence) && !isTold(sentence, ours))) return "lacks-facts";
    const answerIn = (all: Sentence[]) => (all.every(isStock) ? all : all.filter((one) => !isStock(one)));
    const [drafted, answered] = [answerIn(ours), answerIn(theirs)];
    if (contradicts(drafted, answered)) return "different";
    // News that the team did not give may not be true.
    if (drafted.some((sentence) => particularIn(sentence.text, language) && !isTold(sentence, theirs)))
      return "different";
    return shareWords(drafted, answered) || (await meanTheSame(drafted, answered, encode)) ? "same" : "different";
  };
}

const keyOf = ({ text }: Sentence) => fold(text);
const textOf = (sentences: Sentence[]) => sentences.map(({ text }) => text).join(" ");

function saidIn(reply: string): Sentence[] {
  const body = bodyOf(sentencesOf(reply));
  return body.every(isCourtesy) ? body : body.filter((sentence) => !isCourtesy(sentence));
}

/** A case, order or tracking number. */
const hasReference = ({ text }: Sentence) => /\p{L}-?\d{4}|#\d{3}|\d{6}/u.test(text);

/** "5,000" and "5 000" are one number. */
function numbersIn(sentences: Sentence[]): Set<string> {
  const numbers = textOf(sentences).match(/\d+(?:[.,:]\d+|\s\d{3}(?!\d))*/g) ?? [];
  return new Set(numbers.map((number) => number.replace(/[.,:]00$/, "").replace(/\D/g, "")));
}

const negates = ({ text }: Sentence) => NEGATION.test(fold(text));

/** Whether the others say it too, with all its numbers and names. */
function isTold(sentence: Sentence, others: Sentence[]): boolean {
  const names = sentence.tokens.slice(1).filter((token) => /^\p{Lu}./u.test(token));
  return (
    numbersIn([sentence]).isSubsetOf(numbersIn(others)) &&
    names.every((name) => others.some(({ words }) => words.has(fold(name)))) &&
    others.some(
      (other) => likeness(sentence.words, other.words) >= ALIKE.sentence && negates(other) === negates(sentence),
    )
  );
}

/** Another number, yes against no, or the same sentence with a "not" in it. */
function contradicts(drafted: Sentence[], answered: Sentence[]): boolean {
  const [ours, theirs] = [drafted, answered].map((sentences) => YES_OR_NO.exec(fold(textOf(sentences))));
  if (ours && theirs && !ours[1] !== !theirs[1]) return true;
  if (!numbersIn(answered).isSubsetOf(numbersIn(drafted))) return true;
  return answered.some((sentence) => {
    const alike = drafted.filter((other) => likeness(sentence.words, other.words) >= ALIKE.sentence);
    return alike.length > 0 && alike.every((other) => negates(other) !== negates(sentence));
  });
}

function shareWords(drafted: Sentence[], answered: Sentence[]): boolean {
  const stemsOf = (sentences: Sentence[]) => {
    const words = wordsOf(textOf(sentences)).filter((word) => word.length > 2 && !isCommon(word) && !/\d/.test(word));
    // A figure is most of an answer, so it counts three times.
    const figures = [...numbersIn(sentences)].flatMap((number) => [1, 2, 3].map((copy) => `${number} ${copy}`));
    return new Set([...words.map((word) => word.slice(0, 4)), ...figures]);
  };
  return (
    fold(textOf(drafted)) === fold(textOf(answered)) || likeness(stemsOf(drafted), stemsOf(answered)) >= ALIKE.words
  );
}

async function meanTheSame(drafted: Sentence[], answered: Sentence[], encode: Encode | undefined): Promise<boolean> {
  try {
    const [ours, theirs] = (await encode?.([textOf(drafted), textOf(answered)])) ?? [];
    return similarity(ours ?? [], theirs ?? []) >= ALIKE.meaning;
  } catch (error) {
    log.warn({ error }, "the encoder failed, so two answers were compared by their words alone");
    return false;
  }
}
