import { languageOf } from "#engine/mail/language.ts";
import { spread } from "#platform/base/lists.ts";
import { log } from "#platform/base/log.ts";
import { mapInSlices } from "#platform/base/slices.ts";
import type { Said } from "./grouping.ts";
import { Sum } from "./vectors.ts";

export type Encode = (texts: string[]) => Promise<Float32Array[]>;

/** The encoder takes a millisecond a word, so it reads samples: some of each group, and the newest of the strays. */
const MOST = { groups: 60, questions: 8, answers: 4, strays: 200 };
const FEWEST_IN_GROUP = 3;
const USUAL_LIKENESS = 0.55;
const LEAST = { group: 1.4, stray: 1.65, askedInOneLanguage: 0.95 };

interface Group {
  members: number[];
  questions: Sum;
  answers: Sum;
  languages: Set<string | null>;
}

/** Joins the groups that share no words, as those in two languages do. If the encoder fails, they stay as they are. */
export async function joinedByMeaning(groups: number[][], said: Said[], encode: Encode): Promise<number[][]> {
  async function sumOf(members: number[], side: keyof Said, most: number): Promise<Sum> {
    const vectors = await encode(spread(members, most).map((at) => said[at]?.[side].join(" ") ?? ""));
    return Sum.of(vectors.map((vector) => new Map(vector.entries())));
  }
  const large = groups.filter(({ length }) => length >= FEWEST_IN_GROUP).slice(0, MOST.groups);
  const strays = groups.filter(({ length }) => length < FEWEST_IN_GROUP).slice(0, large.length > 0 ? MOST.strays : 0);
  const kept: Group[] = [];
  try {
    await mapInSlices([...large, ...strays], async (members) => {
      const questions = await sumOf(members, "question", MOST.questions);
      const answers = await sumOf(members, "answer", MOST.answers);
      const language = languageOf(
        members
          .slice(0, MOST.answers)
          .flatMap((at) => said[at]?.answer ?? [])
          .join(" "),
      );
      const isGroup = members.length >= FEWEST_IN_GROUP;
      const [best] = kept
        .map((other) => ({ other, asked: questions.sameness(other.questions, USUAL_LIKENESS) }))
        // Within one language the words have told them apart, and to the encoder all of a mailbox's topics are near.
        .filter(({ other, asked }) => !isGroup || !other.languages.has(language) || asked >= LEAST.askedInOneLanguage)
        .map(({ other, asked }) => ({ other, score: asked + answers.across(other.answers) }))
        .sort((a, b) => b.score - a.score);
      if (best && best.score >= LEAST[isGroup ? "group" : "stray"]) {
        best.other.members = [...best.other.members, ...members];
        if (isGroup) best.other.languages.add(language);
      } else if (isGroup) kept.push({ members, questions, answers, languages: new Set([language]) });
    });
  } catch (error) {
    log.warn({ error }, "the encoder failed, so topics were found by their words alone");
    return groups;
  }
  const read = new Set([...large, ...strays]);
  return [
    ...kept.map(({ members }) => members.toSorted((a, b) => a - b)),
    ...groups.filter((group) => !read.has(group)),
  ].sort((a, b) => b.length - a.length);
}
