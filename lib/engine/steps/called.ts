import icon from "@lucide/icons/icons/log-in";
import { z } from "zod";
import type { Problem } from "#platform/base/errors.ts";
import { phrase } from "#platform/base/phrase.ts";
import { NEXT_EXIT, nextStep } from "./common.ts";
import { field } from "./form.ts";
import { defineStep } from "./step.ts";
import { variableName } from "./variables.ts";

const valuePath = z
  .string()
  .refine(
    (path) => variableName.safeParse(path.replace(/\.[^.]+$/, "")).success,
    "Use letters, digits and underscores, as in order_number",
  );

export const NOT_CALLED: Problem = {
  code: "not-called",
  message: "This flow is made to be called by another, and the mail came straight to it.",
  remedy: "Write the reply yourself, and give the mailbox a flow that calls this one.",
};

export const called = defineStep({
  kind: "called",
  title: "When called",
  icon,
  tone: "acts",
  description: "Starts a flow that other flows call, and names the values that it needs from them.",
  settings: z.strictObject({
    needs: field(z.record(valuePath, z.string()).default({}), {
      widget: "map",
      label: "Values that it needs",
      help: "Such as order_number or order.status, each with an example for Try it.",
      item: { label: "Value", starting: "", widget: "text" },
    }),
    next: nextStep,
  }),
  starting: () => ({}),
  exits: () => [NEXT_EXIT],
  summary({ needs }) {
    const names = Object.keys(needs).join(", ");
    return names
      ? phrase("Another flow calls this one, with {names}.", { names })
      : phrase("Another flow calls this one.");
  },
  rungs: () => ["rule"],
  border: "in",
  provides: ({ needs }) =>
    examplesIn(needs).map(({ name, value }) => ({
      name,
      origin: "template",
      fields: typeof value === "object" ? Object.keys(value) : undefined,
    })),
  // A call leaves this step out, so it runs only where nothing has called.
  run({ needs }, { trying }) {
    if (!trying) return { handOver: NOT_CALLED };
    const examples = examplesIn(needs).map(({ name, value }) => [name, { value, origin: "template" }]);
    return { outcome: "next", set: Object.fromEntries(examples) };
  },
});

/** `order.status` and `order.total` are one value with two fields. */
function examplesIn(needs: Record<string, string>) {
  return [...Map.groupBy(Object.entries(needs), ([path]) => path.split(".")[0] ?? "")].map(([name, paths]) => {
    const fields = paths.flatMap(([path, example]) => (path === name ? [] : [[path.slice(name.length + 1), example]]));
    return {
      name,
      value: fields.length > 0 ? (Object.fromEntries(fields) as Record<string, string>) : (needs[name] ?? ""),
    };
  });
}
