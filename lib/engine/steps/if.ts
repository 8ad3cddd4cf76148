import { z } from "zod";
import { clip } from "#platform/base/text.ts";
import { asTyped, nextStep, OTHERWISE } from "./common.ts";
import { condition, describeCondition } from "./conditions.ts";
import { choiceOf, field } from "./form.ts";
import { holds } from "./holds.ts";
import { defineStep, type Phrase, type StepContext } from "./step.ts";

const MATCHES = {
  all: { en: "All conditions hold", cs: "Platí všechny podmínky" },
  any: { en: "Any condition holds", cs: "Platí kterákoli podmínka" },
};

const NEW_CONDITION = { field: "attachment", test: "present" };
const NEW_BRANCH = { conditions: [NEW_CONDITION] };

const branch = z.strictObject({
  name: field(z.string().max(100).optional(), { widget: "text", label: { en: "Name", cs: "Název" } }),
  conditions: field(z.array(condition).min(1).max(50), {
    widget: "list",
    label: { en: "Conditions", cs: "Podmínky" },
    item: { label: { en: "Condition", cs: "Podmínka" }, starting: NEW_CONDITION },
  }),
  match: field(choiceOf(MATCHES).default("all"), {
    widget: "choice",
    label: { en: "Take it when", cs: "Použít, když" },
    options: MATCHES,
  }),
  next: nextStep,
});

type Branch = z.output<typeof branch>;

export const ifStep = defineStep({
  kind: "if",
  title: { en: "If", cs: "Podmínka" },
  description: {
    en: "Branches on the sender, the text, the time or a known value.",
    cs: "Větví podle odesílatele, textu, času nebo známé hodnoty.",
  },
  settings: z.strictObject({
    branches: field(z.array(branch).min(1).max(100), {
      widget: "list",
      label: { en: "Branches", cs: "Větve" },
      help: { en: "The first that fits is taken.", cs: "Použije se první, která vyhovuje." },
      item: { label: { en: "Branch", cs: "Větev" }, starting: NEW_BRANCH },
    }),
    otherwise: nextStep,
  }),
  starting: () => ({ branches: [structuredClone(NEW_BRANCH)] }),
  exits: ({ branches }) => [
    ...branches.map((one, position) => ({
      outcome: `branch:${position}`,
      label: one.name ? asTyped(one.name) : { en: describe(one, "en"), cs: describe(one, "cs") },
      path: ["branches", position, "next"],
      onlyAutomated: forPeople(one) === false || branches.slice(0, position).some(forPeople),
    })),
    {
      outcome: "otherwise",
      label: OTHERWISE,
      path: ["otherwise"],
      onlyAutomated: branches.some(forPeople),
      unconnected: {
        code: "no-branch",
        message: "It meets none of the conditions.",
        remedy: "Write the reply yourself, or close it.",
      },
    },
  ],
  summary({ branches }) {
    const listed = (language: keyof Phrase) => clip(branches.map((one) => describe(one, language)).join("; "), 160);
    return { en: `Checks whether ${listed("en")}.`, cs: `Zjistí, zda ${listed("cs")}.` };
  },
  rungs: () => ["rule"],
  uses: ({ branches }) =>
    branches
      .flatMap(({ conditions }) => conditions)
      .flatMap(({ field: name, variable = "" }) => (name === "variable" ? [variable.split(".")] : [])),
  async run({ branches }, context) {
    for (const [position, one] of branches.entries()) {
      const verdict = await fits(one, context);
      if (verdict === true) return { outcome: `branch:${position}` };
      if (verdict) return { handOver: verdict };
    }
    return { outcome: "otherwise" };
  },
});

async function fits({ conditions, match }: Branch, context: StepContext) {
  const undecided = match === "all";
  for (const one of conditions) {
    const verdict = await holds(one, context);
    if (verdict !== undecided) return verdict;
  }
  return undecided;
}

/** Whether mail that a person wrote always fits the branch, or never does. Undefined where that depends on the mail. */
function forPeople({ conditions, match }: Branch): boolean | undefined {
  const verdicts = conditions.map(({ field: name, test }) => (name === "automated" ? test === "no" : undefined));
  const decisive = match === "any";
  if (verdicts.includes(decisive)) return decisive;
  return verdicts.includes(undefined) ? undefined : !decisive;
}

function describe({ conditions, match }: Branch, language: keyof Phrase): string {
  const joint = { all: { en: " and ", cs: " a " }, any: { en: " or ", cs: " nebo " } }[match][language];
  return conditions.map((one) => describeCondition(one, language)).join(joint);
}
