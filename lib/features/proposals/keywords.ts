import { COMMON_WORDS } from "#engine/mail/common-words.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { writtenIn } from "#engine/steps/variables.ts";
import { fold, wordsOf } from "#platform/base/text.ts";
import { mapInSlices } from "./map-in-slices.ts";
import { type Sentence, sentencesOf } from "./sentences.ts";
import { FEWEST_SHARING } from "./shared-text.ts";

const MOST_KEYWORDS = 4;
const MOST_CANDIDATES = 60;
const MOST_READ = 200;
const LEAST_SHARE = 0.2;
/** A keyword decides with no second opinion, so there must be enough other mail to show that it is never in that. */
const FEWEST_OTHERS = { phrase: 30, word: 200 };

const COMMON = new Set(Object.values(COMMON_WORDS).flatMap(wordsOf));

/** The words that a keyword is sought in, with a space on either side of each. */
export const searchable = (mail: Mail) => ` ${wordsOf(writtenIn([mail])).join(" ")} `;

/**
 * `phrases` are what many of the mails say and few others do, the most telling first. `keywords` are those that no
 * other mail has, and that share a word with the answer. Each mail must be from a different correspondent; `others`
 * are `searchable`.
 */
export async function phrasesIn(mails: Mail[], answer: string, others: string[]) {
  const stems = new Set(wordsOf(answer).map(stemOf));
  // "I have not heard anything" may be frequent here and rare elsewhere, and still say nothing about the topic.
  const isTopical = (word: string) => word.length > STEM && stems.has(stemOf(word));
  const read = mails.slice(0, MOST_READ);
  const uses = await mapInSlices(read, (mail) =>
    [...candidatesIn(mail)].map(([key, phrase]) => ({ key, phrase, mail })),
  );
  const having = Map.groupBy(uses.flat(), ({ key }) => key);
  const weightOf = (key: string) =>
    key.split(" ").reduce((sum, word) => sum + (isTopical(word) ? 2 : isTelling(word) ? 0.5 : 0.3), 0);
  const frequent = [...having]
    .filter(([, uses]) => uses.length >= Math.max(FEWEST_SHARING, read.length * LEAST_SHARE))
    .map(([key, uses]) => ({ key, uses, score: uses.length * weightOf(key) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_CANDIDATES);
  const counted = await mapInSlices(frequent, (one) => ({
    ...one,
    elsewhere: others.filter((text) => text.includes(` ${one.key} `)).length,
  }));
  const ranked = counted.filter(({ uses, elsewhere }) => elsewhere <= uses.length / 2);
  const safe = ranked
    .filter(
      ({ key, elsewhere }) => elsewhere === 0 && others.length >= FEWEST_OTHERS[key.includes(" ") ? "phrase" : "word"],
    )
    .filter(({ key }) => key.split(" ").some(isTopical));
  return { phrases: covering(ranked), keywords: covering(safe) };
}

const STEM = 4;
const stemOf = (word: string) => word.slice(0, STEM);
const isTelling = (word: string) => word.length >= 4 && !COMMON.has(word);

/** Each phrase must bring in mails that those before it miss. */
function covering(ranked: { uses: { phrase: string; mail: Mail }[] }[]): string[] {
  const covered = new Set<Mail>();
  const chosen = ranked.filter(({ uses }) => {
    if (uses.filter(({ mail }) => !covered.has(mail)).length < 2) return false;
    for (const { mail } of uses) covered.add(mail);
    return true;
  });
  return chosen.slice(0, MOST_KEYWORDS).flatMap(({ uses }) => uses[0]?.phrase ?? []);
}

/** Runs of up to four plain words, by their folded form. Names, numbers and addresses break a run. */
function candidatesIn(mail: Mail): Map<string, string> {
  const identity = new Set(wordsOf(`${mail.replyTo?.name} ${mail.replyTo?.address}`));
  const plainWords = ({ tokens }: Sentence) =>
    tokens.map((token, at) =>
      (at === 0 ? /^\p{L}\p{Ll}*$/u : /^(?:\p{Ll}+|I)$/u).test(token) && !identity.has(fold(token)) ? token : "",
    );
  const candidates = new Map<string, string>();
  const sentences = [...sentencesOf(mail.subject), ...sentencesOf(mail.newText).filter(({ part }) => part === "body")];
  for (const words of sentences.map(plainWords)) {
    for (let start = 0; start < words.length; start++) {
      for (let end = start; end < start + 4 && words[end]; end++) {
        const phrase = words
          .slice(start, end + 1)
          .join(" ")
          .toLowerCase();
        const key = fold(phrase);
        const parts = key.split(" ");
        if (parts.some((word) => word.length > STEM) || parts.length === 4) candidates.set(key, phrase);
      }
    }
  }
  return candidates;
}
