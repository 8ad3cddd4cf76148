import { FLOW_FORMAT, type Flow, type FlowStep } from "#engine/flow/flow.ts";
import { mapLinks } from "#engine/flow/links.ts";
import { stepOf } from "#engine/flow/merge.ts";
import { sorts as isSort } from "#engine/steps/kinds.ts";
import { isObject } from "#platform/base/json.ts";
import type { Branch, Placement, Rewrite } from "./schema.ts";
import { ORDER_NUMBER } from "./values.ts";
import { wordsIn } from "./wording.ts";

type Steps = Flow["steps"];
type Plan = Pick<Branch, "name" | "template" | "language" | "extracts" | "lookups">;

/** A branch's own steps. A mail that they cannot answer goes to `fallback`, as it did before. */
export function stepsOf(plan: Plan, taken: Steps, fallback?: string): { start: string; steps: Steps } {
  const words = wordsIn(plan.language);
  const steps: Steps = {};
  function before(suffix: string, step: FlowStep): string {
    const name = freeName(`${plan.name}-${suffix}`, { ...taken, ...steps });
    steps[name] = step;
    return name;
  }
  let next = before(words.reply, { kind: "reply", template: plan.template });
  for (const { table, as, column } of plan.lookups) {
    const keyed = column ? { column, key: ORDER_NUMBER } : {};
    next = before(words.lookUp, { kind: "lookup", table, ...keyed, as, next, ...(fallback && { notFound: fallback }) });
  }
  if (plan.extracts) {
    // With no model in it, the branch costs nothing and can earn automatic sending.
    const fields = { [ORDER_NUMBER]: { type: "order-number" } };
    next = before(words.find, {
      kind: "extract",
      fields,
      askModel: false,
      next,
      ...(fallback && { missing: fallback }),
    });
  }
  return { start: next, steps: Object.fromEntries(Object.entries(steps).reverse()) };
}

export function withBranch(original: Flow, branch: Branch): Flow {
  const { flow, sort } = withSortAt(original, branch.placement, wordsIn(branch.language).sort);
  const step = flow.steps[sort] ?? { kind: "classify" };
  const categories = isObject(step.categories) ? step.categories : {};
  const { start, steps } = stepsOf(branch, flow.steps, linkIn(step.otherwise));
  const category = { description: branch.description, keywords: branch.keywords, next: start };
  const sorting = { ...step, categories: { ...categories, [freeName(branch.name, categories)]: category } };
  return { ...flow, steps: { ...flow.steps, [sort]: sorting, ...steps } };
}

/** Robots' mail ends at once, and whatever fits no category goes to a person. */
export function firstFlow(branches: Branch[]): Flow {
  const words = wordsIn(branches[0]?.language);
  const steps = {
    [words.robots]: {
      kind: "if",
      branches: [{ conditions: [{ field: "automated", test: "yes" }] }],
      otherwise: words.sort,
    },
    [words.sort]: { kind: "classify", categories: {} },
  };
  const empty: Flow = { format: FLOW_FORMAT, name: words.flow, start: words.robots, steps };
  return branches.reduce((flow, branch) => withBranch(flow, { ...branch, placement: { sort: words.sort } }), empty);
}

export function withRewrite(flow: Flow, { step: name, template, translation, current }: Rewrite): Flow {
  const step = flow.steps[name] ?? { kind: "reply" };
  const translations = isObject(step.translations) ? step.translations : {};
  // A new text must not inherit the old one's leave to send itself.
  const { send: _, ...waiting } = step;
  const changed =
    template === null
      ? { kind: "agent", instructions: instructionsFrom(current), ...(linkIn(step.next) && { next: step.next }) }
      : {
          ...waiting,
          ...(translation ? { translations: { ...translations, [translation]: template } } : { template }),
        };
  return { ...flow, steps: { ...flow.steps, [name]: changed } };
}

function instructionsFrom(template: string): string {
  const guide = "Answer the customer's own question, in their language, stating only what your tools support.";
  return `${guide} This template was used before and often had to be rewritten; take its tone and what fits:\n\n${template}`.slice(
    0,
    20_000,
  );
}

/**
 * The Sort step that is to get the new category. Mail that already has a category is sorted again behind it, since
 * that category's keywords would otherwise take it first.
 */
function withSortAt(flow: Flow, { sort, category, before }: Placement, newName: string): { flow: Flow; sort: string } {
  const sorts = Object.entries(flow.steps).flatMap(([name, step]) => (isSort(step) ? name : []));
  const name = freeName(newName, flow.steps);
  const sortingBefore = (otherwise?: string) => ({
    [name]: { kind: "classify", categories: {}, ...(otherwise && { otherwise }) },
  });

  if (sort && sorts.includes(sort)) {
    const step = flow.steps[sort] ?? { kind: "classify" };
    const categories = isObject(step.categories) ? step.categories : {};
    const own = category !== undefined && Object.hasOwn(categories, category) ? categories[category] : undefined;
    if (category === undefined || !isObject(own)) return { flow, sort };
    const next = linkIn(own.next);
    const alreadyBehind = next && sorts.includes(next);
    if (alreadyBehind) return { flow, sort: next };
    const leading = { ...step, categories: { ...categories, [category]: { ...own, next: name } } };
    return { flow: { ...flow, steps: { ...flow.steps, [sort]: leading, ...sortingBefore(next) } }, sort: name };
  }

  const known = before && stepOf(flow, before) ? before : undefined;
  const existing = known ? sorts.find((one) => flow.steps[one]?.otherwise === known) : sorts[0];
  if (existing) return { flow, sort: existing };
  const target = known ?? flow.start;
  const relink = (link: string) => (link === target ? name : link);
  const steps = Object.fromEntries(Object.entries(flow.steps).map(([key, step]) => [key, mapLinks(step, relink)]));
  return { flow: { ...flow, start: relink(flow.start), steps: { ...sortingBefore(target), ...steps } }, sort: name };
}

const linkIn = (value: unknown) => (typeof value === "string" ? value : undefined);

function freeName(wanted: string, taken: object): string {
  let name = wanted;
  for (let number = 2; name in taken; number++) name = `${wanted}-${number}`;
  return name;
}
