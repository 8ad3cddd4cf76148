import { nameOfCalled } from "#engine/steps/call.ts";
import { condition, describeCondition } from "#engine/steps/conditions.ts";
import { type FormField, formOf, type Widget } from "#engine/steps/form.ts";
import { stepKind } from "#engine/steps/kinds.ts";
import { isObject, same, valueAt } from "#platform/base/json.ts";
import { asTyped, joined, type Phrase, phrase } from "#platform/base/phrase.ts";
import { asFlow, calledBy, innerName } from "./calls.ts";
import { type Flow, type FlowStep, stepOf, targetOf } from "./flow.ts";
import { renamedSteps, withStepsRenamed } from "./renamed-steps.ts";

interface SettingChange {
  /** Such as "Categories › refund › Keywords". */
  label: Phrase;
  /** Null where there was, or is, nothing. */
  before: Phrase | null;
  after: Phrase | null;
  /** Running text, which is best shown word by word. */
  long: boolean;
  /** It may hold values, such as `{{ sender.name }}`. */
  template: boolean;
}

export type FlowChange = { type: "name" | "start"; before: string; after: string } | StepChange;

interface StepChange {
  type: "added" | "removed" | "changed";
  step: string;
  /** Its earlier name, if it was renamed. */
  was?: string;
  /** The call that it is inside. */
  call?: string;
  kind: string;
  summary: Phrase;
  settings: SettingChange[];
}

/** What differs between two flows, in the words of the editor's forms. A setting left at its default is no change. */
export function diffFlows(earlier: Flow | undefined | null, after: Flow): FlowChange[] {
  const renamed = earlier ? [...renamedSteps(earlier, after)] : [];
  const before = earlier && withStepsRenamed(earlier, renamed);
  const changes: FlowChange[] = [];
  for (const type of ["name", "start"] as const)
    if (before && before[type] !== after[type]) changes.push({ type, before: before[type], after: after[type] });
  for (const name of Object.keys({ ...after.steps, ...before?.steps })) {
    const [old, now] = [stepOf(before ?? undefined, name), stepOf(after, name)];
    const was = renamed.find(([, to]) => to === name)?.[0];
    if (same(old, now) && was === undefined) continue;
    if (old && old.kind === now?.kind) changes.push(...stepChange("changed", name, old, now, was));
    else changes.push(...stepChange("removed", name, old, undefined), ...stepChange("added", name, undefined, now));
    changes.push(...changesInside(name, old, now));
  }
  return changes;
}

/** Whoever publishes a call is shown the steps that it brings. */
function changesInside(name: string, old: FlowStep | undefined, now: FlowStep | undefined): FlowChange[] {
  const [before, after] = [calledBy(old), calledBy(now)];
  return (after ? diffFlows(before && asFlow(before), asFlow(after)) : []).flatMap((change) =>
    "step" in change ? { ...change, step: innerName(name, change.step), call: name } : [],
  );
}

export function isUnpublished(published: Flow | undefined | null, draft: Flow): boolean {
  return !published || diffFlows(published, draft).length > 0;
}

function stepChange(
  type: StepChange["type"],
  step: string,
  old?: FlowStep,
  now?: FlowStep,
  was?: string,
): FlowChange[] {
  const shown = now ?? old;
  if (!shown) return [];
  const [before, after] = [linesOf(old), linesOf(now)];
  const settings = [...new Map([...after, ...before])].flatMap(([key, { label, long, template, usual }]) => {
    const [from = null, to = null] = [before.get(key)?.value, after.get(key)?.value];
    return same(from, to) || (usual && !(from && to)) ? [] : { label, before: from, after: to, long, template };
  });
  if (type === "changed" && settings.length === 0 && was === undefined) return [];
  const { kind, parsed } = read(shown);
  const summary = (parsed && kind?.summary(parsed)) || (kind ? phrase(kind.title) : asTyped(shown.kind));
  return [{ type, step, was, kind: shown.kind, summary, settings }];
}

function read({ kind: name, ...given }: FlowStep) {
  const kind = stepKind(name);
  return { kind, given, parsed: kind?.settings.safeParse(given).data };
}

/** `usual` is an item's default, which is no news when the item comes or goes. */
type Lines = Map<string, { label: Phrase; value: Phrase; long: boolean; template: boolean; usual: boolean }>;
type Place = { path: string; labels: Phrase[] };

const LEADS_TO = phrase("Leads to");

/** A step as a flat list of labelled values. */
function linesOf(step: FlowStep | undefined): Lines {
  const lines: Lines = new Map();
  if (!step) return lines;
  const { kind, given, parsed } = read(step);
  const add = ({ path, labels }: Place, value: Phrase, widget: Widget = "text", usual = false) => {
    const long = widget === "template" || widget === "long-text";
    lines.set(path, { label: joined(labels, " › "), value, long, template: /template|operand/.test(widget), usual });
  };

  function addObject(object: Record<string, unknown>, fields: FormField[], { path, labels }: Place) {
    for (const [key, value] of Object.entries(object)) {
      const field = fields.find((candidate) => candidate.key === key);
      const hidden = field?.showIf && !field.showIf.is.includes(object[field.showIf.key]);
      if (!parsed || (field?.widget !== "step" && !hidden))
        addValue(value, field, {
          path: `${path}/${key}`,
          labels: [...labels, field ? phrase(field.label) : asTyped(key)],
        });
    }
  }

  function addValue(value: unknown, field: FormField | undefined, place: Place) {
    if (value === undefined || value === "" || same(value, [])) return;
    const copy = field?.widget === "flow" && calledBy(step);
    if (copy) {
      add({ path: `${place.path}/start`, labels: [phrase("First step")] }, asTyped(copy.start), "text", true);
      return void add(place, nameOfCalled(copy));
    }
    const isCollection = (field?.widget === "list" || field?.widget === "map") && typeof value === "object" && value;
    if (!isCollection) {
      if (field?.fields && isObject(value)) return addObject(value, field.fields, place);
      return void add(place, worded(value, field), field?.widget, place.labels.length > 2 && value === field?.default);
    }
    for (const [key, item] of Object.entries(value)) {
      const name = Array.isArray(value) ? asTyped(String(Number(key) + 1)) : worded(key, field);
      const inner = { path: `${place.path}/${key}`, labels: [...place.labels, name] };
      const test = field.key === "conditions" && condition.safeParse(item).data;
      if (test) add(inner, describeCondition(test));
      else if (!field.fields || !isObject(item)) add(inner, worded(item), field.item?.widget);
      else {
        if (field.widget === "map") add({ path: inner.path, labels: [phrase(field.item?.label ?? field.label)] }, name);
        addObject(item, field.fields, inner);
      }
    }
  }

  addObject(parsed ?? given, kind ? formOf(kind) : [], { path: "", labels: [] });
  for (const exit of (parsed && kind?.exits(parsed)) || []) {
    const target = targetOf(parsed, exit);
    if (target) add({ path: `/${exit.path.join("/")}`, labels: [exit.label ?? [], LEADS_TO].flat() }, asTyped(target));
  }
  return lines;
}

function worded(value: unknown, field?: FormField): Phrase {
  if (typeof value === "boolean") return value ? phrase("yes") : phrase("no");
  if (Array.isArray(value))
    return joined(
      value.map((item) => worded(item, field)),
      ", ",
    );
  if (typeof value === "object") return asTyped(JSON.stringify(value));
  const option = valueAt(field?.options, [String(value)]);
  return typeof option === "string" ? phrase(option) : asTyped(String(value));
}
