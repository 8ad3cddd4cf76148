import { type Features, ID_BITS, idOf, isWord, strengthOf } from "./features.ts";
import { scatter } from "./hash.ts";
import { RowSum } from "./row-sum.ts";

/** An example as the classifier holds it. */
export interface Point {
  features: Features;
  label: number;
  /** A second label that fits it as well. */
  alsoLabel?: number;
  /** The most that it may pull on the weights. */
  weight: number;
  /** Its present share in each label's weights, kept so that it can be taken out exactly. */
  pull: Float32Array;
}

export interface Guess {
  label: number;
  /** By label; about 1 for a typical mail of that label, and 0 or less for any other. */
  scores: Float64Array;
  /** How many features the guess rests on. */
  features: number;
  /** The share of its words that no example has. */
  newWords: number;
}

export interface Fitting {
  maxWeights: number;
  /** Earlier examples fitted again for each new one. */
  replays: number;
  /** How far an example may fall short of its target before it pulls harder; this is what absorbs wrong labels. */
  softness: number;
}

const MAX_ROWS = 2 ** 17;
/** An example should score 1 on its own label, and this far below zero on the others. */
const OTHER_LABELS_TARGET = 0.2;
const SMALLEST_STEP = 0.01;
const POINT_BYTES = 500;

/**
 * A linear support vector machine per label over TF-IDF, trained online by dual coordinate descent. The weights are
 * always a sum of the held examples, and rarity is applied when scoring, so removing an example leaves no trace of it.
 */
export class Classifier {
  readonly labels: number;
  private readonly fitting: Fitting;
  private readonly rowMask: number;
  private readonly weights: Float32Array;
  private readonly examplesWith = new Uint16Array(2 ** ID_BITS);
  private readonly examplesOf: Int32Array;
  private readonly points: Point[] = [];
  private rarity = rarityTable(0);
  private draws = 0;
  private featuresHeld = 0;

  constructor(labels: number, fitting: Fitting) {
    const rows = Math.min(MAX_ROWS, 2 ** Math.floor(Math.log2(fitting.maxWeights / labels)));
    this.labels = labels;
    this.fitting = fitting;
    this.rowMask = rows - 1;
    this.weights = new Float32Array(rows * labels);
    this.examplesOf = new Int32Array(labels);
  }

  get bytes(): number {
    const held = this.featuresHeld * 4 + this.points.length * (POINT_BYTES + this.labels * 4);
    return this.weights.byteLength + this.examplesWith.byteLength + held;
  }

  guess(features: Features): Guess {
    const { scores, newWords } = this.score(features);
    return { label: scores.indexOf(Math.max(...scores)), scores, features: features.length, newWords };
  }

  examples(label: number): number {
    return this.examplesOf[label] ?? 0;
  }

  add(example: Omit<Point, "pull">): Point {
    const point = { ...example, pull: new Float32Array(this.labels) };
    this.points.push(point);
    this.count(point, 1);
    this.fit(point);
    for (let replay = 0; replay < this.fitting.replays; replay++) {
      this.fit(this.points[scatter(++this.draws) % this.points.length] ?? point);
    }
    return point;
  }

  remove(point: Point): void {
    for (const [label, pull] of point.pull.entries()) if (pull !== 0) this.shift(point, label, -pull);
    this.points.splice(this.points.indexOf(point), 1);
    this.count(point, -1);
  }

  /** Gives the cosine between this text and any other. */
  similarityTo(features: Features): (other: Features) => number {
    const own = new Set(features);
    const squared = (feature: number) => this.rarityOf(feature) * strengthOf(feature) ** 2;
    const length = features.reduce((sum, feature) => sum + squared(feature), 0);
    return (other) => {
      let shared = 0;
      let otherLength = 0;
      for (const feature of other) {
        const part = squared(feature);
        otherLength += part;
        if (own.has(feature)) shared += part;
      }
      return shared / (Math.sqrt(length * otherLength) || 1);
    };
  }

  private rarityOf(feature: number): number {
    return this.rarity[this.examplesWith[idOf(feature)] ?? 0] ?? 1;
  }

  /** Features never seen before add to the length alone, so a mail full of them scores low on every label. */
  private score(features: Features): { scores: Float64Array; length: number; newWords: number } {
    const { labels, examplesWith, rarity, rowMask } = this;
    const sum = new RowSum(this.weights, labels);
    let squaredLength = 0;
    let words = 0;
    let unseen = 0;
    for (let at = 0; at < features.length; at++) {
      const feature = features[at] ?? 0;
      const seen = examplesWith[idOf(feature)] ?? 0;
      const value = (rarity[seen] ?? 1) * signedStrength(feature);
      squaredLength += value * signedStrength(feature);
      if (seen > 0) sum.add((idOf(feature) & rowMask) * labels, value);
      if (isWord(feature)) words++;
      if (isWord(feature) && seen === 0) unseen++;
    }
    const length = Math.sqrt(squaredLength) || 1;
    return { scores: sum.total().map((score) => score / length), length, newWords: unseen / (words || 1) };
  }

  private fit(point: Point): void {
    const { scores, length } = this.score(point.features);
    const limit = point.weight;
    const softness = this.fitting.softness / limit;
    for (let label = 0; label < this.labels; label++) {
      const side = label === point.label || label === point.alsoLabel ? 1 : -1;
      const pull = (point.pull[label] ?? 0) * length * side;
      const shortfall = (side > 0 ? 1 : OTHER_LABELS_TARGET) - side * (scores[label] ?? 0) - softness * pull;
      const step = Math.min(limit, Math.max(0, pull + shortfall / (1 + softness))) - pull;
      if (Math.abs(step) >= SMALLEST_STEP) this.shift(point, label, (step * side) / length);
    }
  }

  private shift({ features, pull }: Point, label: number, amount: number): void {
    const { labels, weights, rowMask } = this;
    pull[label] = (pull[label] ?? 0) + amount;
    for (let at = 0; at < features.length; at++) {
      const feature = features[at] ?? 0;
      const cell = (idOf(feature) & rowMask) * labels + label;
      weights[cell] = (weights[cell] ?? 0) + amount * signedStrength(feature);
    }
  }

  private count({ features, label }: Point, change: 1 | -1): void {
    for (const feature of features) this.examplesWith[idOf(feature)] = (this.examplesWith[idOf(feature)] ?? 0) + change;
    this.featuresHeld += change * features.length;
    this.examplesOf[label] = (this.examplesOf[label] ?? 0) + change;
    if (Math.abs(this.points.length - this.rarity.length) > this.rarity.length / 100) {
      this.rarity = rarityTable(this.points.length);
    }
  }
}

/** Features that share a row of weights take a sign from their id, so that they cancel rather than add up. */
function signedStrength(feature: number): number {
  return strengthOf(feature) * (1 - 2 * (idOf(feature) >> (ID_BITS - 1)));
}

/** A damped inverse document frequency, squared because it stands for both sides of a dot product. */
function rarityTable(examples: number): Float32Array {
  return new Float32Array(examples + 1).map((_, seen) => (1 + Math.log((examples + 2) / (seen + 1))) ** 1.4);
}
