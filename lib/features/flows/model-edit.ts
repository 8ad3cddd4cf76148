import { z } from "zod";
import { checkFlow, type Resources, requireOutline } from "#engine/flow/check.ts";
import type { Flow, FlowStep } from "#engine/flow/flow.ts";
import { stepOf } from "#engine/flow/flow.ts";
import { flowSchema } from "#engine/flow/json-schema.ts";
import { mapLinks } from "#engine/flow/links.ts";
import { withPath } from "#engine/flow/problems.ts";
import { readFlowJson } from "#engine/flow/read-flow.ts";
import { isSortroomError } from "#platform/base/errors.ts";
import { same } from "#platform/base/json.ts";

/** A step travels as JSON text, because providers' strict schemas allow no free-form objects. */
export const editAnswer = z.object({
  explanation: z.string(),
  start: z.string().nullable(),
  set: z.array(z.object({ name: z.string(), json: z.string() })),
  remove: z.array(z.string()),
});

/** What any model must know to write steps, beyond their schemas. */
export const FLOW_RULES = [
  'Steps connect by name, through "next" and the like. A missing "next" ends the run; a missing "otherwise" goes to a person. A cycle needs a wait step.',
  'A person\'s mail must end in a reply, in a "person" step, or, only where it plainly needs no reply, in a "close" step. A path that you leave open gets a "person" step.',
  "Templates are Liquid. They can use sender.name, sender.address, mail.subject, mail.text, mailbox.name, category, the values of an earlier extract step, and the columns of an earlier lookup, as in {{ order.status }}.",
];

export function editInstructions({ tables, secrets }: Resources): string {
  return [
    "You edit a flow that triages e-mail. Change only what the owner asks for, and prefer steps that need no model.",
    'In "set" give each new or changed step, whole, as JSON text. In "remove" name the steps to delete. Give "start" only if the first step changes. In "explanation" say in one or two sentences, in the owner\'s language, what you changed. If the wish is unclear, change nothing and ask there.',
    ...FLOW_RULES,
    "Where you do not know an address to forward to or call, write someone@example.com or https://example.com, and say that the owner must fill it in.",
    `Tables: ${JSON.stringify(tables.map(({ name, columns }) => ({ name, columns: columns.map(({ key }) => key) })))}`,
    `Secrets: ${JSON.stringify(secrets)}`,
    `The flow's schema: ${JSON.stringify(flowSchema())}`,
  ].join("\n\n");
}

/** The edited flow, or what is wrong with the edit. It may leave the flow's earlier faults, but add none. */
export function applyEdit(
  before: Flow,
  edit: z.output<typeof editAnswer>,
  wish: string,
  resources: Resources,
): { flow: Flow } | { faults: string[] } {
  let flow: Flow;
  try {
    const set = edit.set.map(({ name, json }) => [name, readFlowJson(new TextEncoder().encode(json))]);
    const kept = Object.entries(before.steps).filter(([name]) => !edit.remove.includes(name));
    flow = requireOutline({
      ...before,
      start: edit.start ?? before.start,
      steps: Object.fromEntries([...kept, ...set]),
    });
  } catch (error) {
    if (!isSortroomError(error)) throw error;
    return { faults: [error.problem.message] };
  }
  const errorsOf = (one: Flow) =>
    checkFlow(one, resources)
      .problems.map(withPath)
      .flatMap(({ severity, message, remedy }) => (severity === "error" ? `${message} ${remedy}` : []));
  const known = new Set(errorsOf(before));
  const faults = errorsOf(flow).filter((fault) => !known.has(fault));
  if (faults.length > 0) return { faults };
  const given = `${wish} ${JSON.stringify(before)}`.toLowerCase();
  const steps = Object.entries(flow.steps).map(([name, step]) => [name, restrained(step, stepOf(before, name), given)]);
  return { flow: { ...flow, steps: Object.fromEntries(steps) } };
}

/** A model neither picks a recipient nor waives approval: those settings are left for the person. */
function restrained(step: FlowStep, earlier: FlowStep | undefined, given: string): FlowStep {
  const unlinked = (one: FlowStep) => mapLinks(one, () => undefined);
  if (earlier && same(unlinked(step), unlinked(earlier))) return step;
  const { send: _, ...rest } = step;
  const words = new Set(given.split(/[\s"'<>(),;/]+/).map((word) => word.replace(/[.:!?]+$/, "")));
  if (typeof step.to === "string" && !words.has(step.to.toLowerCase())) rest.to = "";
  if (typeof step.url === "string" && !words.has(URL.parse(step.url)?.host ?? "")) rest.url = "";
  // The steps inside a call could do either.
  if (!same(step.flow, earlier?.flow)) delete rest.flow;
  if (step.access !== earlier?.access) delete rest.access;
  return { ...rest, kind: step.kind };
}
