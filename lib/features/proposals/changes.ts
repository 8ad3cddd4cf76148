import { checkFlow } from "#engine/flow/check.ts";
import { FLOW_FORMAT, type Flow, type FlowStep, stepOf } from "#engine/flow/flow.ts";
import { mapLinks } from "#engine/flow/links.ts";
import { wayToAgent } from "#engine/flow/take-over.ts";
import { sorts as isSort } from "#engine/steps/kinds.ts";
import { ORDER_NUMBER } from "#features/topics/masking.ts";
import { wordsIn } from "#features/topics/wording.ts";
import { isObject } from "#platform/base/json.ts";
import { clip } from "#platform/base/text.ts";
import type { Branch, Placement, Rewrite } from "./schema.ts";

type Steps = Flow["steps"];
type Plan = Pick<Branch, "name" | "template" | "translations" | "language" | "extracts" | "lookups">;

/** A branch's own steps. A mail that they cannot answer goes to `fallback`, as it did before. */
export function stepsOf(plan: Plan, taken: Steps, fallback?: string): { start: string; steps: Steps } {
  const words = wordsIn(plan.language);
  const steps: Steps = {};
  function before(suffix: string, step: FlowStep): string {
    const name = freeName(stepName(plan.name, suffix), { ...taken, ...steps });
    steps[name] = step;
    return name;
  }
  const { template, translations } = plan;
  let next = before(words.reply, {
    kind: "reply",
    template,
    ...(Object.keys(translations).length > 0 && { translations }),
  });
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

export function withBranch(original: Flow, branch: Branch): { flow: Flow; added: Branch["added"] } {
  const { flow, sort } = withSortAt(original, branch.placement, wordsIn(branch.language).sort);
  const step = flow.steps[sort] ?? { kind: "classify" };
  const categories = isObject(step.categories) ? step.categories : {};
  const category = freeName(branch.name, categories);
  function having({ steps = {}, ...way }: { steps?: Steps; route?: string; next?: string }) {
    const own = { description: branch.description, keywords: branch.keywords, ...way };
    const sorting = { ...step, categories: { ...categories, [category]: own } };
    const added = { sort, category, step: Object.keys(steps).at(-1) ?? sort };
    return { flow: { ...flow, steps: { ...flow.steps, [sort]: sorting, ...steps } }, added };
  }

  if (branch.route === "person") return having({ route: "person" });
  if (branch.route !== "agent" && branch.template !== null) {
    const { start, steps } = stepsOf(branch, flow.steps, linkIn(step.otherwise));
    return having({ next: start, steps });
  }
  const byRoute = having({ route: "agent" });
  if (wayToAgent(checkFlow(byRoute.flow).steps).from.has(sort)) return byRoute;
  const { agent, instructions } = wordsIn(branch.language);
  const next = freeName(stepName(branch.name, agent), flow.steps);
  return having({ next, steps: { [next]: { kind: "agent", instructions } } });
}

/** Robots' mail ends at once, and whatever fits no category goes to a person. */
export function emptyFlow(language?: string): Flow {
  const words = wordsIn(language);
  const steps = {
    [words.robots]: {
      kind: "if",
      branches: [{ conditions: [{ field: "automated", test: "yes" }] }],
      otherwise: words.sort,
    },
    [words.sort]: { kind: "classify", categories: {} },
  };
  return { format: FLOW_FORMAT, name: words.flow, start: words.robots, steps };
}

const stepName = (topic: string, suffix: string) => `${clip(topic.replace(/[?.!]+$/, ""), 50)} (${suffix})`;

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
