import { log } from "#platform/base/log.ts";
import type { Said } from "./grouping.ts";
import { mapInSlices } from "./map-in-slices.ts";
import { Sum, spread } from "./vectors.ts";

export type Encode = (texts: string[]) => Promise<Float32Array[]>;

/** The encoder takes a millisecond a word, so it reads samples: some of each group, and the newest of the strays. */
const MOST = { groups: 60, questions: 8, answers: 4, strays: 200 };
const FEWEST_IN_GROUP = 3;
const USUAL_LIKENESS = 0.55;
const SAME_MEANING = { group: 1.5, stray: 1.65 };

/** Joins the groups that share no words, as those in two languages do. If the encoder fails, they stay as they are. */
export async function joinedByMeaning(groups: number[][], said: Said[], encode: Encode): Promise<number[][]> {
  async function sumOf(members: number[], side: keyof Said, most: number): Promise<Sum> {
    const vectors = await encode(spread(members, most).map((at) => said[at]?.[side].join(" ") ?? ""));
    return Sum.of(vectors.map((vector) => new Map(vector.entries())));
  }
  const large = groups.filter(({ length }) => length >= FEWEST_IN_GROUP).slice(0, MOST.groups);
  const strays = groups.filter(({ length }) => length < FEWEST_IN_GROUP).slice(0, large.length > 0 ? MOST.strays : 0);
  const kept: { members: number[]; questions: Sum; answers: Sum }[] = [];
  try {
    await mapInSlices([...large, ...strays], async (members) => {
      const questions = await sumOf(members, "question", MOST.questions);
      const answers = await sumOf(members, "answer", MOST.answers);
      const [best] = kept
        .map((other) => ({
          other,
          score: questions.sameness(other.questions, USUAL_LIKENESS) + answers.across(other.answers),
        }))
        .sort((a, b) => b.score - a.score);
      const isGroup = members.length >= FEWEST_IN_GROUP;
      if (best && best.score >= SAME_MEANING[isGroup ? "group" : "stray"])
        best.other.members = [...best.other.members, ...members];
      else if (isGroup) kept.push({ members, questions, answers });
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
