import type { Sentence } from "./reading.ts";

/** In place of a label, where the sentence was taken for a request or a sign of anger. */
export const MEANT = -1;

/** Learns which sentences say nothing (greetings, sign-offs, disclaimers): they recur under several categories. */
export class Boilerplate {
  private readonly labelsBySentence = new Map<number, number[]>();
  private readonly empty = new Set<number>();

  has(hash: number): boolean {
    return this.empty.has(hash);
  }

  strip(sentences: Sentence[]): Sentence[] {
    const kept = sentences.filter(({ hash }) => !this.empty.has(hash));
    return kept.length > 0 ? kept : sentences;
  }

  add(hashes: number[], label: number): void {
    for (const hash of hashes) {
      const labels = this.labelsBySentence.get(hash) ?? [];
      labels.push(label);
      this.update(hash, labels);
    }
  }

  remove(hashes: number[], label: number): void {
    for (const hash of hashes) {
      const labels = this.labelsBySentence.get(hash) ?? [];
      labels.splice(labels.indexOf(label), 1);
      this.update(hash, labels);
    }
  }

  private update(hash: number, labels: number[]): void {
    if (labels.length > 0) this.labelsBySentence.set(hash, labels);
    else this.labelsBySentence.delete(hash);
    if (isMixed(labels.slice(-40))) this.empty.add(hash);
    else this.empty.delete(hash);
  }
}

/** A stray wrong label or two must not silence a sentence that does name a category. */
function isMixed(all: number[]): boolean {
  const labels = all.filter((label) => label !== MEANT);
  if (labels.length < 4 || labels.length <= all.length / 2) return false;
  const commonest = Math.max(...[...Map.groupBy(labels, (label) => label).values()].map((same) => same.length));
  return labels.length - commonest >= Math.max(3, labels.length / 4);
}
