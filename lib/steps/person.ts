import { z } from "zod";
import { clip, oneLine } from "../base/text.ts";
import { field } from "./form.ts";
import { defineStep } from "./step.ts";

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
  }),
  starting: () => ({}),
  exits: () => [],
  summary({ note }) {
    const gist = clip(oneLine(note ?? ""), 80);
    if (gist) return { en: `For a person: ${gist}`, cs: `Pro člověka: ${gist}` };
    return { en: "A person takes it from here.", cs: "Dál se o zprávu postará člověk." };
  },
  rungs: () => ["person"],
  run({ note }, { mail, arrival }) {
    // A robot's mail that no rule picked out has its own place in the inbox.
    if (mail.automated && arrival.outcome === "otherwise") return { end: true };
    const remedy = "Write the reply yourself, or close it.";
    return {
      handOver: note
        ? { code: "flow-note", message: note, remedy, values: { note } }
        : { code: "flow-hands-over", message: "The flow hands this mail to a person.", remedy },
    };
  },
});
