import type { Encoder } from "#platform/encoder/encoder.ts";
import { packVector, unpackVector } from "#platform/encoder/vectors.ts";
import type { Sentence } from "./reading.ts";

/** What the encoder makes of a mail. */
export interface Encoded {
  /** The mean of its sentences, rounded as it is stored. */
  vector: Float32Array;
  /** By the sentence's hash. */
  sentences: Map<number, Float32Array | undefined>;
}

/** Bounds the time that a long mail takes. */
const MOST_SENTENCES = 8;

/** Undefined if the encoder fails, which says so itself. */
export async function encodeMail(encoder: Encoder, said: Sentence[]): Promise<Encoded | undefined> {
  const vectors = await encoder.encode(said.slice(0, MOST_SENTENCES).map(({ text }) => text.trim())).catch(() => []);
  const sum = vectors[0]?.map((_, at) =>
    vectors.reduce((total, vector, nth) => total + (vector[at] ?? 0) * (said[nth]?.words.length ?? 0), 0),
  );
  return (
    sum && {
      vector: unpackVector(packVector(sum)),
      sentences: new Map(said.map(({ hash }, nth) => [hash, vectors[nth]])),
    }
  );
}
