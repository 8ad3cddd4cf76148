import { answerAt, type FieldType } from "#engine/steps/answer.ts";
import type { Change } from "#engine/steps/change.ts";
import type { Proposal, Provided, Variable } from "#engine/steps/step.ts";
import { nested } from "#engine/steps/with-values.ts";
import type { Problem } from "#platform/base/errors.ts";
import type { CheckedStep } from "./check.ts";
import { stepsFrom } from "./graph.ts";
import type { News } from "./machine-setup.ts";

type Sent = Pick<Proposal, "notes" | "origins">;

/** The fields of a value that the steps from `start` on read, with their types. */
function fieldsRead({ name, types }: Provided, starts: (string | undefined)[], steps: Map<string, CheckedStep>) {
  const paths = [...stepsFrom(starts, steps).values()]
    .flatMap(({ kind, settings }) => kind.uses?.(settings) ?? [])
    .flatMap(([variable, ...fields]) => (variable === name ? fields.join(".") : []));
  return Object.fromEntries(paths.map((path) => [path, types?.[path] ?? "unknown"]));
}

/** A step's notes, with what the flow will need of its request's answer. */
export function withNeeds(
  { notes }: Proposal,
  { kind, settings, exits }: CheckedStep,
  steps: Map<string, CheckedStep>,
) {
  const [provided] = (notes?.change && kind.provides?.(settings)) || [];
  if (!notes?.change || !provided) return notes;
  const onwards = exits.map(({ next }) => next);
  return { ...notes, change: { ...notes.change, needs: fieldsRead(provided, onwards, steps) } };
}

/** How a run goes on once its draft has left. */
export function newsOfDelivery({ notes, origins }: Sent): News {
  const { as, needs = {}, answer, resultField, told, doubt } = notes?.change ?? {};
  if (!as) return { type: "delivered" };
  const { value, origin } = told ?? { value: answerAt(answer, resultField), origin: "lookup" as const };
  if (value === undefined || value === null)
    return Object.keys(needs).length > 0 ? { type: "handedOver", problem: NO_ANSWER } : { type: "delivered" };
  // An answer can repeat what it was sent, and tell of whatever that pointed at.
  const unowned = (doubt !== undefined || origins.includes("model")) && origin === "lookup";
  return {
    type: "delivered",
    set: { [as]: { value: value as Variable["value"], origin, ...(unowned && { unowned }) } },
  };
}

/** A dry run sends nothing, so each field of the answer is a placeholder. */
export function newsOfDryDelivery(sent: Sent | undefined, now: number): News {
  const change = sent?.notes?.change;
  if (!sent || !change?.as) return { type: "delivered" };
  const answer = standIn(change.as, change.needs, now);
  const news = newsOfDelivery({ ...sent, notes: { change: { ...change, answer, resultField: undefined } } });
  return { ...news, detail: { standIn: true } };
}

export function standIn(name: string, fields: Change["needs"] = {}, now: number) {
  const byType: Partial<Record<FieldType, unknown>> = {
    number: 0,
    money: 0,
    boolean: true,
    list: [],
    date: new Date(now).toISOString().slice(0, 10),
  };
  const outerFirst = Object.entries(fields).sort(([one], [other]) => one.length - other.length);
  return nested(
    outerFirst.map(([path, type]) => [
      path ? path.split(".") : [],
      byType[type] ?? `‹${path ? `${name}.${path}` : name}›`,
    ]),
    {},
  ) as Variable["value"];
}

const NO_ANSWER: Problem = {
  code: "answer-missing",
  message: "The request was carried out, but the answer that the next steps need is missing or cannot be read.",
  remedy: "Find the result in that system, and write the reply yourself.",
};
