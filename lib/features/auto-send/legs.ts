import { withoutLinks } from "#engine/flow/anonymous.ts";
import { hashOf } from "#engine/steps/effect.ts";
import type { Exit, Passage } from "#engine/steps/step.ts";
import { fold, oneLine } from "#platform/base/text.ts";

/** What leaving a step by one exit says about a mail, in facts that no renaming changes. */
export interface Leg {
  /** Each list holds one fact in all the forms by which it can be known again. The first is the exit's own. */
  facts: string[][];
  /** The other way to the same exit: one of `own`, with none of `rivals`. */
  keywords?: { own: string[]; rivals: string[] };
  /** A reply or a wait, after which the same mail is in another position. */
  event?: string;
}

export const keywordFact = (keyword: string) => `keyword ${oneLine(fold(keyword))}`;

const legs = new WeakMap<Exit, Leg>();

export function legOf(passage: Passage): Leg {
  const leg = legs.get(passage.exit) ?? describe(passage);
  legs.set(passage.exit, leg);
  return leg;
}

function describe(passage: Passage): Leg {
  const { kind, exit } = passage;
  if (kind.sorts) return sorted(passage);
  if (kind.tests) return branched(passage);
  if (kind.answers) return { facts: [], event: "reply" };
  const taken = hashOf(withoutLinks(passage), exit.outcome);
  if (kind.waits) return { facts: [[taken]], event: taken };
  // A step with one way out, such as a label, lets all mail through.
  return { facts: exit.label ? [[taken]] : [] };
}

function sorted({ kind, settings, exit }: Passage): Leg {
  const categories = Object.entries(kind.categories?.(settings) ?? {}).map(([name, category]) => {
    const { description, keywords } = category;
    const marks = [["name", name], ...(keywords.length > 0 ? [["keywords", keywords]] : [])];
    return { name, keywords, marks, meanings: description.trim() ? [["about", oneLine(description)]] : marks };
  });
  const chosen = categories.find(({ name }) => name === exit.path[1]);
  const rivals = categories.filter((category) => category !== chosen);
  const rivalKeywords = rivals.flatMap(({ keywords }) => keywords);
  if (!chosen) {
    const unfit = rivals.map(({ meanings }) => meanings.map((meaning) => hashOf("none", meaning)));
    return { facts: [[hashOf("otherwise")], ...unfit, ...rivalKeywords.map((keyword) => [hashOf("none", keyword)])] };
  }
  // A rival may be reworded. Once it is gone, its mail comes here.
  const beaten = rivals.map(({ marks, meanings }) =>
    [...new Set([...marks, ...meanings])].map((as) => hashOf("not", as)),
  );
  return {
    facts: [chosen.meanings.map((meaning) => hashOf(meaning)), ...beaten],
    keywords: { own: chosen.keywords, rivals: rivalKeywords },
  };
}

function branched({ kind, settings, exit }: Passage): Leg {
  const tests = kind.tests?.(settings).map((test) => hashOf(...test)) ?? [];
  const position = Number(exit.path[1] ?? tests.length);
  const failed = tests.slice(0, position).map((test) => [hashOf("not", test)]);
  return { facts: [tests.slice(position, position + 1), ...failed] };
}
