import { formOf, valueNamesIn } from "#engine/steps/form.ts";
import type { CheckedStep } from "./check.ts";
import { variablesAt } from "./check-variables.ts";
import type { Flow } from "./flow.ts";
import { categoriesOf, stepsFrom } from "./graph.ts";
import { outlinesOf } from "./outline.ts";
import { type Renamed, withUsesRenamed } from "./renamed-uses.ts";
import { withValue } from "./settings.ts";

/** Sets a step's settings. If that renames one of its values or categories, the steps that use it follow. */
export function withStep(before: Flow, name: string, changed: unknown): Flow {
  let flow = withValue(before, ["steps", name], changed);
  const steps = outlinesOf(flow);
  const [old, now] = [outlinesOf(before).get(name), steps.get(name)];
  if (!old || !now) return flow;
  const values = replaced(typedNames(old), typedNames(now)).size === 1 ? replaced(provided(old), provided(now)) : NONE;
  const categories = replaced(categoriesOf(old), categoriesOf(now));
  if (values.size + categories.size === 0) return flow;

  for (const [user, outline] of stepsFrom([name], steps)) {
    // Where another step provides the old name too, that may be the one that is meant.
    const offered = variablesAt(user, flow.start, steps).map(({ path }) => path.split(".")[0]);
    const lost = new Map([...values].filter(([from]) => !offered.includes(from)));
    const stillSorted = (category: string) => [...steps.values()].some((one) => categoriesOf(one).includes(category));
    const gone = new Map([...categories].filter(([from]) => !stillSorted(from)));
    const step = flow.steps[user];
    if (step) flow = withValue(flow, ["steps", user], withUsesRenamed(step, outline, lost, gone));
  }
  return flow;
}

const NONE: Renamed = new Map();

const typedNames = ({ kind, settings }: CheckedStep) => valueNamesIn(formOf(kind), settings);
const provided = ({ kind, settings }: CheckedStep) => kind.provides?.(settings).map(({ name }) => name) ?? [];
/** Each name that went, with the one that came in its place. */
function replaced(before: string[], after: string[]): Renamed {
  const went = before.filter((name) => !after.includes(name));
  const came = after.filter((name) => !before.includes(name));
  return went.length === came.length ? new Map(went.map((name, at) => [name, came[at] ?? name])) : NONE;
}
