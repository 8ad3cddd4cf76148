import type { Question } from "#engine/steps/ports.ts";
import { sentencesOf } from "#features/learning/reading.ts";
import type { Encoder } from "#platform/encoder/encoder.ts";
import { similarity } from "#platform/encoder/vectors.ts";

const CLOSE_ENOUGH = 0.35;
const MOST_SENTENCES = 12;

/** By name and description alone. Each sentence is compared by itself, so that small talk does not blur the request. */
export async function closestCategory(encoder: Encoder, categories: Question["categories"], text: string) {
  const wordings = categories.map(({ name, description }) => `${name.replace(/[_-]/g, " ")}. ${description}`);
  const sentences = sentencesOf(text).slice(0, MOST_SENTENCES);
  const said = await encoder.encode(sentences.map((sentence) => sentence.text));
  const closeness = (await encoder.encode(wordings)).map((meant) =>
    Math.max(...said.map((one) => similarity(one, meant))),
  );
  const best = Math.max(CLOSE_ENOUGH, ...closeness);
  return categories[closeness.indexOf(best)]?.name ?? null;
}
