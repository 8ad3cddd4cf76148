import icon from "@lucide/icons/icons/user-round-plus";
import { z } from "zod";
import { isAddress } from "#engine/mail/address.ts";
import { phrase } from "#platform/base/phrase.ts";
import { NEXT_EXIT, nextStep } from "./common.ts";
import { field } from "./form.ts";
import { defineStep } from "./step.ts";

const person = z.string().trim().toLowerCase().refine(isAddress, "Write the e-mail address that they sign in with");

export const assign = defineStep({
  kind: "assign",
  title: "Assign",
  icon,
  tone: "acts",
  description: "Gives the conversation to a colleague, or to several in turn.",
  settings: z.strictObject({
    to: field(z.array(person).max(100).default([]), {
      widget: "people",
      label: "To whom",
      help: "Several take turns. With nobody ticked, all who can decide on the mailbox’s mail do.",
    }),
    reassign: field(z.boolean().default(false), {
      widget: "switch",
      label: "Even if somebody else has it",
      help: "Otherwise a conversation stays with its person.",
    }),
    next: nextStep,
  }),
  starting: () => ({}),
  exits: () => [NEXT_EXIT],
  summary({ to }) {
    if (to.length === 0) return phrase("Assigns it to everybody in turn.");
    const people = to.join(", ");
    return to.length > 1
      ? phrase("Assigns it in turn to {people}.", { people })
      : phrase("Assigns it to {people}.", { people });
  },
  needs: ({ to }) => ({ people: to }),
  effect: ({ to, reassign }) => ({ kind: "assign", target: to.toSorted().join(", "), rest: String(reassign) }),
  rungs: () => ["rule"],
  run: ({ to, reassign }) => ({ outcome: "next", triage: { assign: { to, reassign } } }),
});
