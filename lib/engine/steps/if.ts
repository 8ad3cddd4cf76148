import icon from "@lucide/icons/icons/split";
import { z } from "zod";
import { asTyped, joined, type Phrase, phrase } from "#platform/base/phrase.ts";
import { nextStep, OTHERWISE } from "./common.ts";
import { conditionFlaw } from "./condition-flaws.ts";
import { type Condition, condition, describeCondition, FROM_SORTING } from "./conditions.ts";
import { choiceOf, field } from "./form.ts";
import { holds } from "./holds.ts";
import { pathsIn } from "./operands.ts";
import { defineStep, type StepContext } from "./step.ts";
import { together, type Verdict } from "./value-holds.ts";

const MATCHES = {
  all: "All conditions hold",
  any: "Any condition holds",
};

const NEW_CONDITION = { field: "attachment", test: "present" };
const NEW_BRANCH = { conditions: [NEW_CONDITION] };

const branch = z.strictObject({
  name: field(z.string().max(100).optional(), { widget: "text", label: "Name" }),
  conditions: field(z.array(condition).min(1).max(50), {
    widget: "list",
    label: "Conditions",
    item: { label: "Condition", starting: NEW_CONDITION },
  }),
  match: field(choiceOf(MATCHES).default("all"), { widget: "choice", label: "Take it when", options: MATCHES }),
  next: nextStep,
});

type Branch = z.output<typeof branch>;

export const ifStep = defineStep({
  kind: "if",
  title: "If",
  icon,
  tone: "decides",
  description: "Branches on the sender, the text, the time, or a known date, amount or list.",
  settings: z.strictObject({
    branches: field(z.array(branch).min(1).max(100), {
      widget: "list",
      label: "Branches",
      help: "The first that fits is taken.",
      item: { label: "Branch", starting: NEW_BRANCH },
    }),
    otherwise: nextStep,
  }),
  starting: () => ({ branches: [structuredClone(NEW_BRANCH)] }),
  exits: ({ branches }) => [
    ...branches.map((one, position) => ({
      outcome: `branch:${position}`,
      label: one.name ? asTyped(one.name) : describe(one),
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
    return phrase("Checks whether {conditions}.", { conditions: joined(branches.map(describe), "; ", 160) });
  },
  rungs: () => ["rule"],
  tests: ({ branches }) => branches.map(({ conditions, match }) => [conditions, match]),
  uses: ({ branches }) =>
    branches
      .flatMap(({ conditions }) => conditions)
      .flatMap(({ field: name, variable = "", value }) =>
        name === "variable" ? [variable.split("."), ...pathsIn(value)] : [],
      ),
  flaws: ({ branches }, typeAt) =>
    branches.flatMap(({ conditions }, position) =>
      conditions.flatMap((one, at) => {
        const flaw = conditionFlaw(one, typeAt);
        return flaw ? { ...flaw, path: ["branches", position, "conditions", at, ...flaw.path] } : [];
      }),
    ),
  needs: ({ branches }) => ({
    sorting: branches.some(({ conditions }) => conditions.some(({ field: name }) => FROM_SORTING.includes(name))),
  }),
  async run({ branches }, context) {
    for (const [position, one] of branches.entries()) {
      const verdict = await fits(one, context);
      const heedsMood = one.conditions.some(({ field: name }) => name === "upset") || undefined;
      if (verdict === true) return { outcome: `branch:${position}`, heedsMood };
      if (verdict) return { handOver: verdict };
    }
    // What is left after a branch for calm senders is meant for upset ones.
    const forCalm = ({ field: name, test }: Condition) => name === "upset" && test === "no";
    return {
      outcome: "otherwise",
      heedsMood: branches.some(({ conditions }) => conditions.some(forCalm)) || undefined,
    };
  },
});

async function fits({ conditions, match }: Branch, context: StepContext) {
  const verdicts: Verdict[] = [];
  for (const one of conditions) {
    verdicts.push(await holds(one, context));
    if (verdicts.at(-1) === (match === "any")) break;
  }
  return together(match, verdicts);
}

/** Whether mail that a person wrote always fits the branch, or never does. Undefined where that depends on the mail. */
function forPeople({ conditions, match }: Branch): boolean | undefined {
  const verdicts = conditions.map(({ field: name, test }) => (name === "automated" ? test === "no" : undefined));
  const decisive = match === "any";
  if (verdicts.includes(decisive)) return decisive;
  return verdicts.includes(undefined) ? undefined : !decisive;
}

function describe({ conditions, match }: Branch): Phrase {
  return joined(conditions.map(describeCondition), match === "all" ? phrase(" and ") : phrase(" or "));
}
