import { perObject } from "#platform/base/caches.ts";
import { shortHash } from "#platform/base/hash.ts";
import type { CheckedStep } from "./check.ts";
import { mapLinks } from "./links.ts";

// Steps as they are with the names taken out, so that a renaming changes nothing that is compared.

export function withoutLinks({ kind, settings }: Pick<CheckedStep, "kind" | "settings">) {
  return mapLinks({ ...settings, kind: kind.kind }, () => undefined);
}

/** A Sort step's categories in the order of their `meaning`: a description of its own, or else that and the keywords. */
export const categoriesOf = perObject(({ kind, settings }: CheckedStep) => {
  const all = Object.entries(kind.categories?.(settings) ?? {});
  const sharing = Map.groupBy(all, ([, { description }]) => description);
  return all
    .map(([name, { description, keywords }]) => {
      const distinct = description !== "" && sharing.get(description)?.length === 1;
      return { name, keywords, meaning: JSON.stringify(distinct ? [description] : [description, keywords]) };
    })
    .sort((a, b) => Number(a.meaning > b.meaning) - Number(a.meaning < b.meaning));
});

/** Names all that decides which exit a step takes, and lists the exits in the order to which that refers. */
export function rulesOf(step: CheckedStep): { rules: string; exits: CheckedStep["exits"] } {
  const categories = categoriesOf(step);
  const place = ({ path }: CheckedStep["exits"][number]) => categories.findIndex(({ name }) => name === path[1]);
  const exits = step.exits.toSorted((a, b) => place(a) - place(b));
  return { rules: shortHash(JSON.stringify(decidingSettings(step))), exits };
}

function decidingSettings(step: CheckedStep): unknown {
  if (step.kind.sorts) return categoriesOf(step).map(({ meaning, keywords }) => [meaning, keywords]);
  return step.kind.tests?.(step.settings) ?? withoutLinks(step);
}
