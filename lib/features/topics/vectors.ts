import { spread } from "#platform/base/lists.ts";
import { mapInSlices } from "#platform/base/slices.ts";
import { wordsOf } from "#platform/base/text.ts";

/** Weights by feature, of length one. */
export type Vector = Map<number, number>;

const STEM = 5;
const MOST_WORDS = 150;
const PAIR_WEIGHT = 0.5;

/** How many mails with a feature are enough to tell what it is worth. */
const SAMPLE = 24;
const LEAST_WORTH = 0.1;
const UNKNOWN_WORTH = 0.3;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;

/** The sum of some vectors, from which their mean likeness follows without comparing them in pairs. */
export class Sum {
  private readonly weights: Vector = new Map();
  private count = 0;
  private squared = 0;
  /** What of `squared` comes from each vector with itself. */
  private own = 0;

  static of(vectors: Vector[]): Sum {
    const sum = new Sum();
    for (const vector of vectors) sum.addVector(vector, 1, Math.sign(vector.size), Math.sign(vector.size));
    return sum;
  }

  add(other: Sum): void {
    this.addVector(other.weights, other.count, other.squared, other.own);
  }

  /** The mean likeness of one of these to one of those. */
  across(other: Sum): number {
    return dot(this.weights, other.weights) / (this.count * other.count || 1);
  }

  cosine(other: Sum): number {
    return dot(this.weights, other.weights) / (Math.sqrt(this.squared * other.squared) || 1);
  }

  /** The mean likeness of two of these, drawn towards `usual` as if `pairs` more pairs had that. */
  within(usual = 0, pairs = 0): number {
    return (this.squared - this.own + usual * pairs) / (this.count * (this.count - 1) + pairs || 1);
  }

  /** About 1 for two samples of one kind of text, which are as like each other as each is like itself. */
  sameness(other: Sum, usual: number): number {
    const own = (sum: Sum) => Math.max(usual / 4, sum.within(usual, 6));
    return Math.min(1.1, this.across(other) / Math.sqrt(own(this) * own(other)));
  }

  /** The mean likeness of one of these to one of the rest of `whole`, of which they are a part. */
  outside(whole: Sum): number {
    return (dot(this.weights, whole.weights) - this.squared) / (this.count * (whole.count - this.count) || Infinity);
  }

  heaviest(count: number): number[] {
    return [...this.weights]
      .sort((a, b) => b[1] - a[1])
      .slice(0, count)
      .map(([feature]) => feature);
  }

  private addVector(vector: Vector, count: number, squared: number, own: number): void {
    this.squared += squared + 2 * dot(this.weights, vector);
    this.own += own;
    this.count += count;
    for (const [feature, weight] of vector) this.weights.set(feature, (this.weights.get(feature) ?? 0) + weight);
  }
}

function dot(a: Vector, b: Vector): number {
  if (a.size > b.size) return dot(b, a);
  let sum = 0;
  for (const [feature, weight] of a) sum += weight * (b.get(feature) ?? 0);
  return sum;
}

/**
 * Vectors for the questions and for the answers, each given as its sentences. A word of one side counts as far as it
 * foretells the other side, which takes the weight off courtesies, signatures and names in any language.
 */
export async function vectorsOf(questions: string[][], answers: string[][]): Promise<[Vector[], Vector[]]> {
  const [asked, answered] = [await byRarity(questions), await byRarity(answers)];
  const roughAnswers = await byWorth(answered, asked);
  const questionVectors = await byWorth(
    await byRarity(await withoutFillers(questions, roughAnswers, 0.3)),
    roughAnswers,
  );
  const telling = await withoutFillers(answers, questionVectors, 0.08);
  return [questionVectors, await byWorth(await byRarity(telling), questionVectors)];
}

/**
 * A filler is a sentence that many texts have, such as a form's own words, and that tells nothing about the other
 * side. Where that side is more alike than `mostChance` anyway, nothing could tell, and all is kept.
 */
async function withoutFillers(texts: string[][], other: Vector[], mostChance: number): Promise<string[][]> {
  const chance = likenessOf(other, 500);
  if (chance > mostChance) return texts;
  const uses = Map.groupBy(
    texts.flatMap((sentences, at) => sentences.map((text) => ({ text, vector: other[at] ?? new Map() }))),
    ({ text }) => text,
  );
  const fillers = new Map<string, number>();
  await mapInSlices(
    [...uses].filter(([, same]) => same.length >= SAMPLE / 2),
    ([text, same]) => {
      const likeness = likenessOf(
        same.map(({ vector }) => vector),
        2 * SAMPLE,
      );
      if (likeness < 1.5 * chance + 0.01) fillers.set(text, likeness);
    },
  );
  return texts.map((all) => {
    const rest = all.filter((text) => !fillers.has(text));
    return rest.length > 0 ? rest : all.toSorted((a, b) => (fillers.get(b) ?? 0) - (fillers.get(a) ?? 0)).slice(0, 1);
  });
}

const likenessOf = (vectors: Vector[], sample: number) => Sum.of(spread(vectors, sample)).within();

async function byRarity(texts: string[][]): Promise<Vector[]> {
  const ids = new Map<string, number>();
  const counts: number[] = [];
  const vectors = await mapInSlices(texts, (sentences) => {
    const vector: Vector = new Map();
    for (const feature of featuresIn(sentences)) {
      const id = ids.get(feature) ?? ids.size;
      ids.set(feature, id);
      counts[id] = (counts[id] ?? 0) + 1;
      vector.set(id, feature.includes(" ") ? PAIR_WEIGHT : 1);
    }
    return vector;
  });
  // A word of a single mail is no more telling than one of a small topic.
  const rarity = (id: number) => Math.log(1 + texts.length / Math.max(counts[id] ?? 0, texts.length / 40));
  return mapInSlices(vectors, (vector) => scaled(vector, rarity));
}

function featuresIn(sentences: string[]): Set<string> {
  const features = new Set<string>();
  for (const sentence of sentences) {
    const words = wordsOf(sentence.replace(UNSPACED, " $& "));
    const stems = words.map((word) => (/\d{3}/.test(word) ? "#" : word.slice(0, STEM)));
    for (const [at, stem] of stems.entries()) {
      if (features.size >= 2 * MOST_WORDS) break;
      features.add(stem);
      if (at > 0) features.add(`${stems[at - 1]} ${stem}`);
    }
  }
  return features;
}

async function byWorth(own: Vector[], other: Vector[]): Promise<Vector[]> {
  const having: Vector[][] = [];
  await mapInSlices([...own.entries()], ([at, vector]) => {
    for (const feature of vector.keys()) {
      having[feature] ??= [];
      having[feature].push(other[at] ?? new Map());
    }
  });
  const chance = likenessOf(other, 500);
  const lifts = await mapInSlices(having, (all) =>
    all.length < 3 ? undefined : Math.max(0, likenessOf(all, SAMPLE) - chance),
  );
  const known = lifts.filter((lift) => lift !== undefined).sort((a, b) => a - b);
  const high = Math.max(0.05, known[Math.floor(known.length * 0.75)] ?? 0);
  const worth = (feature: number) => {
    const lift = lifts[feature];
    const seen = having[feature]?.length ?? 0;
    // A few mails may have got the same answer by chance.
    const trust = lift === undefined ? 0 : seen / (seen + 4);
    return trust * (LEAST_WORTH + Math.min(1, (lift ?? 0) / high)) + (1 - trust) * UNKNOWN_WORTH;
  };
  return mapInSlices(own, (vector) => scaled(vector, worth));
}

function scaled(vector: Vector, factorOf: (feature: number) => number): Vector {
  const result: Vector = new Map();
  let squared = 0;
  for (const [feature, weight] of vector) squared += (weight * factorOf(feature)) ** 2;
  for (const [feature, weight] of vector) result.set(feature, (weight * factorOf(feature)) / Math.sqrt(squared));
  return result;
}
