import { z } from "zod";
import { clip, oneLine } from "#platform/base/text.ts";
import { NEXT_EXIT } from "./common.ts";
import { field } from "./form.ts";
import { defineStep, type Passage } from "./step.ts";

export const person = defineStep({
  kind: "person",
  title: { en: "Hand to a person", cs: "Předat člověku" },
  description: { en: "Puts the mail in the inbox for a person.", cs: "Předá zprávu k vyřízení člověku." },
  settings: z.strictObject({
    note: field(z.string().optional(), {
      widget: "long-text",
      label: { en: "Note", cs: "Poznámka" },
      help: { en: "Shown beside the mail in the inbox.", cs: "Zobrazí se u zprávy ve schránce." },
    }),
    unlessAnswered: field(z.boolean().optional(), {
      widget: "switch",
      label: { en: "Only if it still needs an answer", cs: "Jen pokud ještě potřebuje odpověď" },
      help: {
        en: "Answered and automated mail ends here instead.",
        cs: "Zodpovězené a automatické zprávy tu skončí.",
      },
    }),
  }),
  starting: () => ({}),
  exits: () => [],
  summary({ note, unlessAnswered }) {
    const gist = clip(oneLine(note ?? ""), 80);
    if (gist) return { en: `For a person: ${gist}`, cs: `Pro člověka: ${gist}` };
    if (unlessAnswered)
      return { en: "A person takes it if nothing has answered it.", cs: "Zůstane-li bez odpovědi, dostane ji člověk." };
    return { en: "A person takes it from here.", cs: "Dál se o zprávu postará člověk." };
  },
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
  return way.findLast(({ kind, exit }) => kind.answers || exit.unconnected)?.kind.answers === true;
}
