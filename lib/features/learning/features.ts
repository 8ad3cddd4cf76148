import { extend, HASH_START, scatter } from "./hash.ts";

/** A text's distinct features. Each holds its id in the high bits and its strength (1, 1.5 or 2) in the low two. */
export type Features = Int32Array;

export const ID_BITS = 20;
export const idOf = (feature: number) => feature >> 2;
export const strengthOf = (feature: number) => (1 + (feature & 3)) / 2;
export const isWord = (feature: number) => strengthOf(feature) === 2;

const MAX_WORDS = 400;
const STEM_LENGTH = 6;
const LONGEST_FRAGMENT = 4;
const SPACE = 32;
const ZERO = 48;
const MAX_PAIR_DISTANCE = 16;
/** Longer mails pair ever closer words, since they have features enough and each one costs time. */
const FULLY_PAIRED_WORDS = 80;

/**
 * Words, neighbouring stems in order, nearby stems in any order, and fragments of two to four letters, which stand in
 * for a stemmer and a spelling checker in every language.
 */
export function featuresOf(allWords: string[]): Features {
  const words = allWords.slice(0, MAX_WORDS);
  const distance = Math.floor(MAX_PAIR_DISTANCE * Math.min(1, FULLY_PAIRED_WORDS / words.length) ** 2);
  const found = new FeatureSet();
  const stems: number[] = [];
  for (const written of words) {
    // A short number can carry meaning. Otherwise all numbers are one word, so that they make no copy look new.
    if (isNumber(written) && written.length <= LONGEST_FRAGMENT) addFragments(written, found);
    const word = isNumber(written) ? "0" : written;
    let hash = HASH_START;
    let stem = hash;
    for (let at = 0; at < word.length; at++) {
      hash = extend(hash, word.charCodeAt(at));
      if (at < STEM_LENGTH) stem = hash;
    }
    if (found.add(hash, 2) && word.length > 1) addFragments(word, found);
    found.add(Math.imul(stems.at(-1) ?? 0, 31) + stem, 1.5);
    for (let other = Math.max(0, stems.length - distance); other < stems.length; other++) {
      found.add(~((stems[other] ?? 0) + stem), 1);
    }
    stems.push(stem);
  }
  return found.finish();
}

export const isNumber = (word: string) => word.charCodeAt(0) >= ZERO && word.charCodeAt(0) <= ZERO + 9;

function addFragments(word: string, found: FeatureSet): void {
  for (let start = -1; start < word.length; start++) {
    let hash = 0;
    for (let at = start; at < start + LONGEST_FRAGMENT && at <= word.length; at++) {
      hash = extend(hash, at < 0 || at === word.length ? SPACE : word.charCodeAt(at));
      if (at > start) found.add(hash, 1);
    }
  }
}

/** One bit per id, shared by all texts and wiped after each: several times faster than a `Set`. */
const taken = new Int32Array(2 ** ID_BITS / 32);
const collected = new Int32Array(16_384);

class FeatureSet {
  private size = 0;

  add(hash: number, strength: number): boolean {
    const id = scatter(hash) >>> (32 - ID_BITS);
    const bits = taken[id >> 5] ?? 0;
    if (bits & (1 << id) || this.size === collected.length) return false;
    taken[id >> 5] = bits | (1 << id);
    collected[this.size++] = (id << 2) | (2 * strength - 1);
    return true;
  }

  finish(): Features {
    for (let at = 0; at < this.size; at++) taken[idOf(collected[at] ?? 0) >> 5] = 0;
    return collected.slice(0, this.size);
  }
}

const SKETCH_SIZE = 24;
const SKETCH_DIFFERENCES = 7;

/** A MinHash of the words and their order: two sketches differ in about the share that the texts do. */
export function sketchOf(features: Features): Int32Array {
  const sketch = new Int32Array(SKETCH_SIZE).fill(2 ** 31 - 1);
  for (const feature of features) {
    if (strengthOf(feature) === 1) continue;
    for (let slot = 0; slot < SKETCH_SIZE; slot++) {
      sketch[slot] = Math.min(sketch[slot] ?? 0, scatter(feature + (slot << 24)) | 0);
    }
  }
  return sketch;
}

/** Two sketches that are nearly the same share at least one of these, since there are more keys than differences. */
export function keysOf(sketch: Int32Array): number[] {
  const width = SKETCH_SIZE / (SKETCH_DIFFERENCES + 1);
  return Array.from(
    { length: SKETCH_DIFFERENCES + 1 },
    (_, key) => sketch.subarray(key * width, (key + 1) * width).reduce(extend, key) >> 2,
  );
}

export function nearlySame(one: Int32Array, other: Int32Array): boolean {
  let differences = 0;
  for (let slot = 0; slot < SKETCH_SIZE; slot++) {
    if (one[slot] !== other[slot] && ++differences > SKETCH_DIFFERENCES) return false;
  }
  return true;
}
