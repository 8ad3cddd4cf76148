import type { CompiledFlow } from "#engine/flow/compile.ts";
import { reachableFrom } from "#engine/flow/graph.ts";
import type { Passage } from "#engine/steps/step.ts";
import type { Phrase } from "#platform/base/phrase.ts";
import { keywordFact, legOf } from "./legs.ts";
import type { Way } from "./schema.ts";

/** How one mail came to a template. */
export interface Approach {
  /** What was true of the mail. */
  facts: Set<string>;
  /** The whole way that it took, with the keywords that it did not use. */
  way: Way;
}

export function approachBy(passages: Passage[]): Approach {
  const facts = new Set<string>();
  const way: Way = { after: [], needs: [], without: [] };
  for (const passage of passages) {
    const leg = legOf(passage);
    const keyword = passage.detail?.keyword;
    if (leg.event) way.after.push(leg.event);
    if (leg.keywords && typeof keyword === "string") {
      facts.add(keywordFact(keyword));
      way.needs.push(leg.keywords.own.map(keywordFact));
      way.without.push(...leg.keywords.rivals);
    } else {
      for (const fact of leg.facts.flat()) facts.add(fact);
      way.needs.push(...leg.facts.filter((forms) => forms.length > 0));
    }
  }
  return { facts, way };
}

/** Further checks only narrow a way, so a mail that passed more than it needs is still on it. */
export function isOn({ after, needs }: Way, { facts, way }: Approach): boolean {
  return String(after) === String(way.after) && needs.every((forms) => forms.some((fact) => facts.has(fact)));
}

/**
 * Sorts drafts, which come newest first, by their way. A keyword that was added after the first of them starts a way
 * of its own, as does one that was added to a `known` way.
 */
export function byWay<Draft extends { approach: Approach }>(drafts: Draft[], known: Way[] = []): Map<Way, Draft[]> {
  const groups = new Map<Way, Draft[]>();
  for (const draft of drafts.toReversed()) {
    const { facts, way } = draft.approach;
    const group = [...groups].find(([earlier]) => isOn(earlier, draft.approach))?.[1];
    if (group) group.unshift(draft);
    else {
      const earlier = [...known, ...groups.keys()];
      const isNew = (fact: string) => !earlier.some((one) => isOn(one, { way, facts: new Set([...facts, fact]) }));
      groups.set({ ...way, needs: way.needs.map((forms) => forms.filter(isNew)) }, [draft]);
    }
  }
  return groups;
}

/** The facts that can hold for mail that reaches a step, with the words for those that a person would look for. */
export type Signposts = Map<string, { exit?: Phrase; keyword?: string }>;

export function signpostsTo({ steps, definition }: CompiledFlow, target: string): Signposts {
  const passages = [...reachableFrom(definition.start, steps)].flatMap((name) => {
    const step = steps.get(name);
    return step?.exits.map((exit) => ({ ...step, name, exit })) ?? [];
  });
  const into = Map.groupBy(passages, ({ exit }) => exit.next);
  const signposts: Signposts = new Map();
  const before = new Set([target]);
  for (const name of before) {
    for (const passage of into.get(name) ?? []) {
      before.add(passage.name);
      const { facts, keywords } = legOf(passage);
      const [own = [], ...others] = facts;
      const exit = passage.exit.label;
      for (const fact of others.flat()) signposts.set(fact, {});
      for (const fact of own) signposts.set(fact, { exit });
      for (const keyword of keywords?.own ?? []) signposts.set(keywordFact(keyword), { exit, keyword });
    }
  }
  return signposts;
}

/** What the flow still has of a way, or nothing if no mail can take it. */
export function stillOpen(way: Way, signposts: Signposts): Way | undefined {
  const needs = way.needs.map((forms) => forms.filter((fact) => signposts.has(fact)));
  return needs.every((forms) => forms.length > 0) ? { ...way, needs } : undefined;
}

export function inWords({ needs }: Way, signposts: Signposts): { exits: Phrase[]; keywords: string[] } {
  const signs = needs.map((forms) => forms.flatMap((fact) => signposts.get(fact) ?? []));
  return {
    exits: signs.flatMap(([first]) => first?.exit ?? []),
    keywords: signs.flat().flatMap(({ keyword }) => keyword ?? []),
  };
}
