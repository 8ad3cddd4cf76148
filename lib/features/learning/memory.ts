import type { Point } from "./classifier.ts";
import { type Features, keysOf, nearlySame } from "./features.ts";
import type { Teacher } from "./schema.ts";

export interface Arrival {
  id: string;
  label: number;
  teacher: Teacher;
  sender: string;
  sketch: Int32Array;
}

export interface Held extends Arrival {
  features: Features;
  /** The whole mail, or each of its requests if it has several. */
  points: Point[];
  sentences: number[];
  order: number;
}

export const MAX_EXAMPLES = 12_000;
/** 24 MB, or about 2,500 mails of 1,500 characters. */
const MAX_FEATURES = 6_000_000;
const MAX_ALIKE = 12;

/** Decides which examples are kept: a bounded number, and few from any one sender or of any one text. */
export class Memory {
  /** Oldest first. */
  readonly held = new Map<string, Held>();
  /** By sketch key and by sender; oldest first. */
  private readonly index = new Map<number | string, Held[]>();
  private features = 0;

  get bytes(): number {
    return this.held.size * 1500;
  }

  /**
   * How much a new example counts, and the ones that it replaces. The more there are like it, the less it counts, so a
   * flood adds up to about two examples. Nothing the model says displaces or contradicts a person.
   */
  admit(arrival: Arrival): { share: number; replaces: Held[] } {
    const copies = this.copiesOf(arrival);
    const contrary = copies.filter(({ label }) => label !== arrival.label);
    if (byModel(arrival) && !contrary.every(byModel)) return { share: 0, replaces: [] };
    const groups = byModel(arrival)
      ? [copies.filter(byModel), this.index.get(arrival.sender) ?? []]
      : [copies.filter((held) => !byModel(held))];
    const alike = Math.min(MAX_ALIKE, Math.max(...groups.map(({ length }) => length)));
    const surplus = groups.flatMap((group) => group.slice(0, 1 - MAX_ALIKE));
    const overruled = byModel(arrival) ? [] : contrary.filter(byModel);
    return { share: 2 / (2 + alike), replaces: [...new Set([...overruled, ...surplus])] };
  }

  add(held: Held): void {
    this.held.set(held.id, held);
    this.features += held.features.length;
    for (const key of indexKeys(held)) this.index.set(key, [...(this.index.get(key) ?? []), held]);
  }

  remove(held: Held): void {
    this.held.delete(held.id);
    this.features -= held.features.length;
    for (const key of indexKeys(held)) {
      const rest = this.index.get(key)?.filter((other) => other !== held) ?? [];
      if (rest.length > 0) this.index.set(key, rest);
      else this.index.delete(key);
    }
  }

  /** When over the limit: the oldest example of the largest category, the model's before a person's. */
  excess(): Held | undefined {
    if (this.held.size <= MAX_EXAMPLES && this.features <= MAX_FEATURES) return undefined;
    const groups = [...Map.groupBy(this.held.values(), (held) => held.label).values()];
    const largest = groups.reduce((most, group) => (group.length > most.length ? group : most));
    // The newer half is spared, or a category full of people's examples could learn nothing more from the model.
    return largest.slice(0, largest.length / 2).find(byModel) ?? largest[0];
  }

  /** Oldest first. */
  private copiesOf({ sketch }: Arrival): Held[] {
    const candidates = new Set(keysOf(sketch).flatMap((key) => this.index.get(key) ?? []));
    return [...candidates].filter((held) => nearlySame(held.sketch, sketch)).sort((a, b) => a.order - b.order);
  }
}

/** A topic found in the history is no surer than the model's answer. */
const byModel = ({ teacher }: Arrival) => teacher !== "person";

/** People are trusted to teach any number of mails from one sender. */
const indexKeys = (held: Held) => [...keysOf(held.sketch), ...(byModel(held) ? [held.sender] : [])];
