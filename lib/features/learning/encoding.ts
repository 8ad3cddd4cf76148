import type { Encoder } from "#platform/encoder/encoder.ts";
import { packVector, unpackVector } from "#platform/encoder/vectors.ts";
import type { Sentence } from "./reading.ts";

/** What the encoder makes of a mail. */
export interface Encoded {
  /** The mean of its sentences, rounded as it is stored. */
  vector: Float32Array;
  /** Its sentences and further parts, by hash. */
  parts: Map<number, Float32Array | undefined>;
}

/** These bound the time that a long mail takes. */
const MOST_SENTENCES = 8;
const MOST_TEXTS = 12;

/** `parts` are encoded too, but add nothing to the mean. Undefined if the encoder fails, which says so itself. */
export async function encodeMail(
  encoder: Encoder,
  said: Sentence[],
  parts: Sentence[] = [],
): Promise<Encoded | undefined> {
  const first = said.slice(0, MOST_SENTENCES);
  const further = parts.filter(({ hash }) => !first.some((sentence) => sentence.hash === hash));
  const all = [...first, ...further].slice(0, MOST_TEXTS);
  const vectors = await encoder.encode(all.map(({ text }) => text.trim())).catch(() => []);
  const sum = vectors[0]?.map((_, at) =>
    first.reduce((total, { words }, nth) => total + (vectors[nth]?.[at] ?? 0) * words.length, 0),
  );
  return (
    sum && {
      vector: unpackVector(packVector(sum)),
      parts: new Map(all.map(({ hash }, nth) => [hash, vectors[nth]])),
    }
  );
}
