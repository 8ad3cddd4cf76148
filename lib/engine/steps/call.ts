import icon from "@lucide/icons/icons/workflow";
import { z } from "zod";
import { asTyped, phrase } from "#platform/base/phrase.ts";
import { NEXT_EXIT, nextStep } from "./common.ts";
import { field } from "./form.ts";
import { goBack } from "./go-back.ts";
import { defineStep, type Exit } from "./step.ts";

/** A whole copy of one version, so that the caller never changes with it and needs nothing but its own file. */
export const calledFlow = z.strictObject({
  id: z.string().optional(),
  version: z.int().min(1).optional(),
  name: z.string().min(1).max(200),
  start: z.string(),
  steps: z.record(z.string().min(1).max(100), z.looseObject({ kind: z.string() })),
});

export type CalledFlow = z.output<typeof calledFlow>;

export function copyOf(id: string, version: number, { name, start, steps }: CalledFlow): CalledFlow {
  return { id, version, name, start, steps };
}

export const call = defineStep({
  kind: "call",
  title: "Call a flow",
  icon,
  tone: "acts",
  description: "Runs the steps of another flow, in the version that you pick, and then goes on here.",
  settings: z.strictObject({
    flow: field(calledFlow, { widget: "flow", label: "Flow" }).describe(
      "Give the `id` of a published flow, and perhaps a `version`. Saving the draft fills in the rest.",
    ),
    values: field(z.record(z.string(), z.string().min(1)).default({}), {
      widget: "map",
      label: "Values that it needs",
      item: { label: "Value", starting: "", widget: "variable" },
    }),
    results: field(z.record(z.string(), z.strictObject({ next: nextStep })).default({}), {
      widget: "map",
      label: "Results",
      item: { label: "Result", starting: {} },
    }),
    next: nextStep,
  }),
  exits({ flow }) {
    // The canvas asks before a flow is chosen, too.
    const ways = Object.values(flow?.steps ?? {}).filter(({ kind }) => kind === goBack.kind);
    const results = [...new Set(ways.map(resultOf))];
    if (!results.some(Boolean)) return [NEXT_EXIT];
    return results.map((result) => ({ ...exitFor(result), label: result ? asTyped(result) : phrase("Done") }));
  },
  summary: ({ flow }) => phrase("Calls {flow}.", { flow: nameOfCalled(flow) }),
  rungs: () => [],
  run() {
    throw new Error("A call gives way to the steps that it holds before any mail runs");
  },
});

export const resultOf = ({ result }: Record<string, unknown>) => (typeof result === "string" && result) || undefined;

export function exitFor(result: string | undefined): Exit {
  return result ? { outcome: `result:${result}`, path: ["results", result, "next"] } : NEXT_EXIT;
}

export function nameOfCalled({ name, version }: Pick<CalledFlow, "name" | "version">) {
  return version
    ? phrase("{name}, version {version}", { name, version: String(version) })
    : phrase("a copy of {name}", { name });
}
