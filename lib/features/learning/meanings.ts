import { similarity } from "#platform/encoder/vectors.ts";

/** How quickly an example's say fades with distance. */
const SHARPNESS = 4;
/** As in the classifier of words, this absorbs wrong labels. */
const SOFTNESS = 0.35;
const SMALLEST_PULL = 0.01;

/**
 * A support vector machine per label over the encoder's vectors, with a Gaussian kernel. Each example is fitted once, to
 * what the earlier ones leave unexplained, so that learning costs no more than guessing.
 */
export class Meanings {
  private readonly labels: number;
  private readonly points = new Map<string, { vector: Float32Array; pulls: [label: number, pull: number][] }>();
  /** A trial and the lesson after it ask about the same vector. */
  private last: { vector: Float32Array; scores: Float64Array } | undefined;

  constructor(labels: number) {
    this.labels = labels;
  }

  get size(): number {
    return this.points.size;
  }

  get bytes(): number {
    return this.size * 2500;
  }

  /** By label, on the scale of the classifier of words. A text that is like no example scores 0 on all. */
  scores(vector: Float32Array): Float64Array {
    if (this.last?.vector === vector) return this.last.scores;
    const scores = new Float64Array(this.labels);
    for (const point of this.points.values()) {
      const likeness = Math.exp(SHARPNESS * (similarity(vector, point.vector) - 1));
      for (const [label, pull] of point.pulls) scores[label] = (scores[label] ?? 0) + likeness * pull;
    }
    this.last = { vector, scores };
    return scores;
  }

  add(id: string, vector: Float32Array, { label: own, weight }: { label: number; weight: number }): void {
    const pulls = [...this.scores(vector)].flatMap((score, label): [number, number][] => {
      const shortfall = label === own ? 1 - score : score;
      const pull = Math.min(weight, shortfall / (1 + SOFTNESS / weight));
      return pull < SMALLEST_PULL ? [] : [[label, label === own ? pull : -pull]];
    });
    this.points.set(id, { vector, pulls });
    this.last = undefined;
  }

  remove(id: string): void {
    if (this.points.delete(id)) this.last = undefined;
  }
}

/** Words and meaning count alike. A label that only words know keeps its score. */
export function together(byWords: Float64Array, byMeaning: Float64Array): Float64Array {
  return byWords.map((score, label) => (score + (byMeaning[label] ?? score)) / 2);
}
