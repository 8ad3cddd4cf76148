import { diffArrays } from "diff";
import { type Change, type Effect, keyOf, type Moment } from "#engine/flow/effects.ts";

/** An effect in its place. Two with the same `key` are the same for the mail, however their steps are written. */
export interface Prospect {
  when: Moment;
  effect: Effect;
  key: string;
}

export const prospect = (when: Moment, effect: Effect, key = keyOf(effect)): Prospect => ({ when, effect, key });

/** What differs, as far as both are known. */
export function changesBetween(before: Prospect[], after: Prospect[]): Change[] {
  const known = Math.min(knownPart(before), knownPart(after));
  const [old, fresh] = [before.slice(0, known), after.slice(0, known)];
  if (areSame(old, fresh)) return [];
  const changes: Change[] = [];
  for (const { value, added, removed } of diffArrays(old, fresh, { comparator: isSame })) {
    for (const { when, effect } of added || removed ? value : []) {
      const replaced =
        added && changes.find((one) => one.when === when && !one.after && one.before?.kind === effect.kind);
      if (!replaced) changes.push({ when, before: removed ? effect : null, after: added ? effect : null });
      else Object.assign(replaced, { after: effect }, onlyValuesDiffer(replaced.before, effect) && { values: true });
    }
  }
  // Two waits often lead to the same steps.
  return [...new Map(changes.map((change) => [JSON.stringify(change), change])).values()];
}

export function areSame(a: Prospect[], b: Prospect[]): boolean {
  return a.length === b.length && a.every((one, position) => isSame(one, b[position]));
}

const isSame = (a: Prospect, b: Prospect | undefined) => a.key === b?.key && a.when === b.when;

function knownPart(prospects: Prospect[]): number {
  const position = prospects.findIndex(({ effect }) => effect.kind === "unknown");
  return position < 0 ? Number.POSITIVE_INFINITY : position;
}

function onlyValuesDiffer(a: Effect | null, b: Effect): boolean {
  return a !== null && b.text !== undefined && keyOf(a) === keyOf(b);
}
