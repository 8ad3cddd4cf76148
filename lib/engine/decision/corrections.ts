import type { Asked, Reading } from "./reading.ts";

/**
 * The reading as a person has put it right: its main category, or all its requests. The mood stays, and the model's
 * reason goes. A branch answers its category however often it is asked for, but two unknown requests are two.
 */
export function corrected(before: Reading, change: { category: string | null } | Pick<Reading, "requests">): Reading {
  const [old, ...others] = before.requests;
  const [main, ...rest] = "requests" in change ? change.requests : [{ ...old, ...change }, ...others];
  const further = rest.filter(
    ({ category }, place) =>
      category === null || ![main, ...rest.slice(0, place)].some((earlier) => earlier.category === category),
  );
  const unchecked = "requests" in change ? undefined : before.unchecked;
  return { requests: [main, ...further], upset: before.upset, urgent: before.urgent, unchecked };
}

const LIKENESSES: ((one: Asked, other: Asked) => boolean)[] = [
  (one, other) => one.quote !== undefined && one.quote === other.quote,
  (one, other) => one.category === other.category,
];

/** The requests that came and went. One that only changed its category or its words did neither. */
export function differences(before: Asked[], after: Asked[]): { added: Asked[]; removed: Asked[] } {
  const [added, removed] = [new Set(after), new Set(before)];
  const bothMain = (one: Asked, other: Asked) => one === after[0] && other === before[0];
  for (const alike of [...LIKENESSES, bothMain]) {
    for (const one of added) {
      const old = [...removed].find((other) => alike(one, other));
      if (old && removed.delete(old)) added.delete(one);
    }
  }
  return { added: [...added], removed: [...removed] };
}
