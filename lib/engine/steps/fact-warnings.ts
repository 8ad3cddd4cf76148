import type { Problem } from "#platform/base/errors.ts";
import { type Fact, unsupportedFacts } from "./facts.ts";

const FACT_NAMES: Record<Fact["kind"], string> = {
  link: "link",
  address: "address",
  account: "number",
  date: "date",
  amount: "amount",
};

/** Marks what a model's text states without a source. `ours` can be trusted, and `theirs` is what outsiders wrote. */
export function factWarnings(
  text: string,
  ours: string[],
  theirs: string[],
  now: number,
): (Problem & { quote: string })[] {
  const nowhere = unsupportedFacts(text, [...ours, ...theirs], now);
  // Whoever writes in can plant a link or an account, and have us seem to vouch for it.
  const planted = unsupportedFacts(text, ours, now).filter(
    ({ kind, quote }) =>
      (kind === "link" || (kind === "account" && /[A-Z/]/.test(quote))) &&
      !nowhere.some((fact) => fact.quote === quote),
  );
  return [
    ...nowhere.map(({ kind, quote }) => ({
      code: "unsupported-fact",
      message: `The ${FACT_NAMES[kind]} "${quote}" appears in no source.`,
      remedy: "Check it before you approve.",
      values: { kind, quote },
      quote,
    })),
    ...planted.map(({ quote }) => ({
      code: "fact-only-in-mail",
      message: `"${quote}" comes only from the correspondence.`,
      remedy: "Check it before you approve.",
      values: { quote },
      quote,
    })),
  ];
}
