import { similarity } from "#platform/encoder/vectors.ts";

/** How quickly an example's say fades with distance. */
const SHARPNESS = 3;
/** As in the classifier of words, this absorbs wrong labels. */
const SOFTNESS = 0.3;
/** Examples further off than these add nothing. */
const NEIGHBOURS = 32;
const MEANING_SHARE = 0.6;

interface Point {
  vector: Float32Array;
  label: number;
  weight: number;
}

/** What a text means, by label. */
export interface Meant {
  /** On the scale of the classifier of words. A text that is like no example scores about 0 on all. */
  scores: Float64Array;
  /** The cosine with the label's closest example, or 0 if it has none. */
  closest: Float64Array;
}

/**
 * Kernel ridge regression over the encoder's vectors, solved for each text on its nearest examples. Nothing is fitted
 * beforehand, so the order of the examples does not matter, and removing one leaves no trace of it.
 */
export class Meanings {
  private readonly labels: number;
  private readonly points = new Map<string, Point>();

  constructor(labels: number) {
    this.labels = labels;
  }

  get size(): number {
    return this.points.size;
  }

  get bytes(): number {
    return this.size * 2000;
  }

  of(vector: Float32Array): Meant {
    const closest = new Float64Array(this.labels);
    const nearest: (Point & { cosine: number })[] = [];
    for (const point of this.points.values()) {
      const cosine = similarity(vector, point.vector);
      closest[point.label] = Math.max(closest[point.label] ?? 0, cosine);
      if (cosine <= (nearest[NEIGHBOURS - 1]?.cosine ?? -1)) continue;
      nearest.splice(nearest.findLastIndex((other) => other.cosine >= cosine) + 1, 0, { ...point, cosine });
      nearest.splice(NEIGHBOURS);
    }
    const amongThem = nearest.map((one, row) => [
      ...nearest.slice(0, row).map((other) => likeness(similarity(one.vector, other.vector))),
      1 + SOFTNESS / one.weight,
    ]);
    const says = solve(
      amongThem,
      nearest.map(({ cosine }) => likeness(cosine)),
    );
    const scores = new Float64Array(this.labels);
    for (const [at, { label }] of nearest.entries()) scores[label] = (scores[label] ?? 0) + (says[at] ?? 0);
    return { scores, closest };
  }

  add(id: string, point: Point): void {
    this.points.set(id, point);
  }

  remove(id: string): void {
    this.points.delete(id);
  }
}

export function together(byWords: Float64Array, byMeaning: Float64Array): Float64Array {
  return byWords.map((score, label) => score + MEANING_SHARE * ((byMeaning[label] ?? 0) - score));
}

const likeness = (cosine: number) => Math.exp(SHARPNESS * (cosine - 1));

/** Solves a positive definite system by Cholesky's method. It is given the lower triangle, and overwrites it. */
function solve(lower: number[][], target: number[]): number[] {
  const substitute = (values: number[]) => {
    for (let at = 0; at < values.length; at++) {
      const row = lower[at] ?? [];
      let rest = values[at] ?? 0;
      for (let before = 0; before < at; before++) rest -= (row[before] ?? 0) * (values[before] ?? 0);
      values[at] = row === values ? Math.sqrt(rest) : rest / (row[at] ?? 1);
    }
  };
  lower.forEach(substitute);
  substitute(target);
  for (const [at, row] of [...lower.entries()].reverse()) {
    const found = (target[at] ?? 0) / (row[at] ?? 1);
    target[at] = found;
    for (let before = 0; before < at; before++) target[before] = (target[before] ?? 0) - (row[before] ?? 0) * found;
  }
  return target;
}
