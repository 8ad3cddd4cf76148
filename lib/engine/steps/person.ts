import icon from "@lucide/icons/icons/user-round";
import { z } from "zod";
import { phrase } from "#platform/base/phrase.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import { NEXT_EXIT } from "./common.ts";
import { field } from "./form.ts";
import { defineStep, type Passage } from "./step.ts";

export const person = defineStep({
  kind: "person",
  title: "Hand to a person",
  icon,
  tone: "person",
  description: "Puts the mail in the inbox for a person.",
  settings: z.strictObject({
    note: field(z.string().optional(), {
      widget: "long-text",
      label: "Note",
      help: "Shown beside the mail in the inbox.",
    }),
    unlessAnswered: field(z.boolean().optional(), {
      widget: "switch",
      label: "Only if it still needs an answer",
      help: "Answered and automated mail ends here instead.",
    }),
  }),
  starting: () => ({}),
  exits: () => [],
  summary({ note, unlessAnswered }) {
    const gist = clip(oneLine(note ?? ""), 80);
    if (gist) return phrase("For a person: {gist}", { gist });
    if (unlessAnswered) return phrase("A person takes it if nothing has answered it.");
    return phrase("A person takes it from here.");
  },
  handsOver: true,
  rungs: () => ["person"],
  run({ note, unlessAnswered }, { mail, arrival }) {
    const way = unlessAnswered ? (arrival.way?.() ?? []) : [];
    // The branch that the mail was last sent down knows why it needs a person.
    const fork = way.findLast(({ exit }) => exit.outcome !== NEXT_EXIT.outcome)?.exit;
    if (isAnswered(way) || (unlessAnswered && mail.automated && !fork?.unconnected)) return { end: true };
    // A robot's mail that no rule picked out has its own place in the inbox.
    if (mail.automated && (fork ?? arrival).outcome === "otherwise") return { end: true };
    const remedy = "Write the reply yourself, or close it.";
    if (note) return { handOver: { code: "flow-note", message: note, remedy, values: { note } } };
    const message = "The flow hands this mail to a person.";
    return { handOver: fork?.unconnected ?? { code: "flow-hands-over", message, remedy } };
  },
});

/** A reply counts unless the mail has since left a step by an exit that would have given it to a person. */
function isAnswered(way: Passage[]): boolean {
  return way.findLast(({ kind, exit }) => kind.answers || exit.unconnected)?.kind.answers !== undefined;
}
