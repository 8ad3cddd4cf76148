import type { Mail } from "#engine/mail/mail.ts";
import { writtenIn } from "#engine/steps/variables.ts";
import { phrasesOf } from "#features/topics/phrases.ts";
import { isCommon } from "#features/topics/sentences.ts";
import { mapInSlices } from "#platform/base/slices.ts";
import { wordsOf } from "#platform/base/text.ts";

const MOST_KEYWORDS = 4;
const MOST_CANDIDATES = 60;
const MOST_READ = 200;
const FEWEST_USING = 5;
const LEAST_SHARE = 0.2;
/** A keyword decides with no second opinion, so there must be enough other mail to show that it is never in that. */
const FEWEST_OTHERS = { phrase: 30, word: 200 };

/** The words that a keyword is sought in, with a space on either side of each. */
export const searchable = (mail: Mail) => ` ${wordsOf(writtenIn([mail])).join(" ")} `;

/**
 * What many of the mails say, no other mail does, and the answer shares a word with. Each mail must be from a different
 * correspondent; `others` are `searchable`.
 */
export async function keywordsFor(mails: Mail[], answer: string, others: string[]): Promise<string[]> {
  const stems = new Set(wordsOf(answer).map(stemOf));
  // "I have not heard anything" may be frequent here and rare elsewhere, and still say nothing about the topic.
  const isTopical = (word: string) => word.length > STEM && stems.has(stemOf(word));
  const read = mails.slice(0, MOST_READ);
  const uses = await mapInSlices(read, (mail) => [...phrasesOf(mail)].map(([key, phrase]) => ({ key, phrase, mail })));
  const having = Map.groupBy(uses.flat(), ({ key }) => key);
  const weightOf = (key: string) =>
    key.split(" ").reduce((sum, word) => sum + (isTopical(word) ? 2 : isTelling(word) ? 0.5 : 0.3), 0);
  const frequent = [...having]
    .filter(
      ([key]) => key.split(" ").some(isTopical) && others.length >= FEWEST_OTHERS[isPhrase(key) ? "phrase" : "word"],
    )
    .filter(([, uses]) => uses.length >= Math.max(FEWEST_USING, read.length * LEAST_SHARE))
    .map(([key, uses]) => ({ key, uses, score: uses.length * weightOf(key) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_CANDIDATES);
  const safe = await mapInSlices(frequent, (one) =>
    others.some((text) => text.includes(` ${one.key} `)) ? [] : [one],
  );
  return covering(safe.flat());
}

/** "A refund" is no safer than "refund". */
const isPhrase = (key: string) => key.split(" ").filter((word) => word.length > 2).length > 1;

const STEM = 4;
const stemOf = (word: string) => word.slice(0, STEM);
const isTelling = (word: string) => word.length >= 4 && !isCommon(word);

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
