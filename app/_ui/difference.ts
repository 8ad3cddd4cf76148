import { diffArrays, diffWordsWithSpace } from "diff";

interface Part {
  value: string;
  added: boolean;
  removed: boolean;
}

/** With less of the shorter text left than this, it was rewritten and not edited. */
const LEAST_KEPT = 0.4;

/** The difference as a person would mark it: whole phrases, and a text that was rewritten as one piece. */
export function differenceOf(before: string, after: string, word?: RegExp): { parts: Part[]; rewritten: boolean } {
  // Two long, unrelated texts take quadratic time.
  const limit = { maxEditLength: 1000 };
  const words = word
    ? diffArrays<string>(before.match(word) ?? [], after.match(word) ?? [], limit)?.map((one) => ({
        ...one,
        value: one.value.join(""),
      }))
    : diffWordsWithSpace(before, after, limit);
  const parts = words ? inPhrases(words) : replacement(before, after);
  const kept = parts.reduce((sum, { value, added, removed }) => sum + (added || removed ? 0 : value.length), 0);
  const rewritten = kept < LEAST_KEPT * Math.min(before.length, after.length);
  return { parts: rewritten ? replacement(before, after) : parts, rewritten };
}

/** A space or a short word that two changes happen to share does not part them. */
function inPhrases(words: Part[]): Part[] {
  const parts: Part[] = [];
  let [went, came] = ["", ""];
  for (const [position, word] of words.entries()) {
    const between = position > 0 && position < words.length - 1;
    if (word.added || word.removed || (between && word.value.trim().length <= 3 && !word.value.includes("\n"))) {
      if (!word.added) went += word.value;
      if (!word.removed) came += word.value;
      continue;
    }
    parts.push(...replacement(went, came), word);
    [went, came] = ["", ""];
  }
  return [...parts, ...replacement(went, came)];
}

function replacement(before: string, after: string): Part[] {
  return [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false },
  ].filter(({ value }) => value);
}
