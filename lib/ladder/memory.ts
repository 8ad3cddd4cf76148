import type { Teacher } from "../db/schema/learning.ts";
import type { Point } from "./classifier.ts";
import { nearlySame } from "./features.ts";

export interface Arrival {
  id: string;
  label: number;
  teacher: Teacher;
  sender: string;
  sketch: Int32Array;
}

export interface Held extends Arrival {
  point: Point;
  sentences: number[];
}

export const MAX_EXAMPLES = 12_000;
/** 24 MB, or about 2,500 mails of 1,500 characters. */
const MAX_FEATURES = 6_000_000;
const MAX_ALIKE = 12;

/** Decides which examples are kept: a bounded number, and few from any one sender or of any one text. */
export class Memory {
  /** Oldest first. */
  readonly held = new Map<string, Held>();
  private features = 0;

  get bytes(): number {
    return this.features * 4 + this.held.size * 1000;
  }

  /**
   * How much a new example counts, and the ones that it replaces. The more there are like it, the less it counts, so a
   * flood adds up to about two examples. Nothing the model says displaces or contradicts a person.
   */
  admit(arrival: Arrival): { share: number; replaces: Held[] } {
    const copies: Held[] = [];
    const fromSender: Held[] = [];
    const overruled: Held[] = [];
    for (const held of this.held.values()) {
      const isCopy = nearlySame(held.sketch, arrival.sketch);
      if (isCopy && held.label !== arrival.label) {
        if (arrival.teacher === "person") overruled.push(held);
        else if (held.teacher === "person") return { share: 0, replaces: [] };
      }
      if (held.teacher !== arrival.teacher) continue;
      if (isCopy) copies.push(held);
      if (held.sender === arrival.sender && held.teacher === "model") fromSender.push(held);
    }
    const surplus = [copies, fromSender].flatMap((alike) => alike.slice(0, 1 - MAX_ALIKE));
    const alike = Math.min(MAX_ALIKE, Math.max(copies.length, fromSender.length));
    return { share: 2 / (2 + alike), replaces: [...new Set([...overruled.filter(byModel), ...surplus])] };
  }

  add(held: Held): void {
    this.held.set(held.id, held);
    this.features += held.point.features.length;
  }

  remove(held: Held): void {
    this.held.delete(held.id);
    this.features -= held.point.features.length;
  }

  /** When over the limit: the oldest example of the largest category, the model's before a person's. */
  excess(): Held | undefined {
    if (this.held.size <= MAX_EXAMPLES && this.features <= MAX_FEATURES) return undefined;
    const groups = [...Map.groupBy(this.held.values(), (held) => held.label).values()];
    const largest = groups.reduce((most, group) => (group.length > most.length ? group : most));
    // The newer half is spared, or a category full of people's examples could learn nothing more from the model.
    return largest.slice(0, largest.length / 2).find(byModel) ?? largest[0];
  }
}

const byModel = (held: Held) => held.teacher === "model";
