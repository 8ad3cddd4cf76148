import icon from "@lucide/icons/icons/log-in";
import { z } from "zod";
import type { Problem } from "#platform/base/errors.ts";
import { phrase } from "#platform/base/phrase.ts";
import { NEXT_EXIT, nextStep } from "./common.ts";
import { field } from "./form.ts";
import { defineStep } from "./step.ts";
import { variableName } from "./variables.ts";

const need = z.strictObject({
  example: field(z.string().default(""), { widget: "text", label: "Example, for Try it" }),
  fields: field(z.record(z.string().min(1).max(100), z.string()).default({}), {
    widget: "map",
    label: "Its fields",
    help: "Only if it has any, as an order has a status. Give each an example.",
    item: { label: "Field", starting: "", widget: "text" },
  }),
});

const hasFields = ({ fields }: z.output<typeof need>) => Object.keys(fields).length > 0;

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
    needs: field(z.record(variableName, need).default({}), {
      widget: "map",
      label: "Values that it needs",
      item: { label: "Value", starting: {} },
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
    Object.entries(needs).map(([name, one]) => ({
      name,
      origin: "template",
      fields: hasFields(one) ? Object.keys(one.fields) : undefined,
      // It may as well be a list, which only the caller knows.
      types: { "": "unknown" },
    })),
  // A call leaves this step out, so it runs only where nothing has called.
  run({ needs }, { trying }) {
    if (!trying) return { handOver: NOT_CALLED };
    const examples = Object.entries(needs).map(([name, one]) => [
      name,
      { value: hasFields(one) ? one.fields : one.example, origin: "template" },
    ]);
    return { outcome: "next", set: Object.fromEntries(examples) };
  },
});
