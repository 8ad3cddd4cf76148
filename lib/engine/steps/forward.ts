import icon from "@lucide/icons/icons/forward";
import { z } from "zod";
import { isAddress, isAmong } from "#engine/mail/address.ts";
import { phrase } from "#platform/base/phrase.ts";
import { NEXT_EXIT, nextStep, sendMode } from "./common.ts";
import { field } from "./form.ts";
import { renderProse } from "./prose.ts";
import { defineStep } from "./step.ts";
import { type Rendered, templateText, variablesIn } from "./template.ts";

const NO_NOTE: Rendered = { text: "", origins: ["template"], echoes: [] };

const address = z
  .string()
  .trim()
  .refine((text) => isAddress(text) && !/\{[{%]/.test(text), "Write one e-mail address, with no variables");

export const forward = defineStep({
  kind: "forward",
  title: "Forward",
  icon,
  tone: "acts",
  description: "Passes the mail on to a fixed address.",
  settings: z.strictObject({
    to: field(address, { widget: "address", label: "To", placeholder: "colleague@example.com" }),
    note: field(templateText.optional(), { widget: "template", label: "Note above the mail" }),
    send: sendMode,
    next: nextStep,
  }),
  starting: () => ({ to: "" }),
  exits: () => [NEXT_EXIT],
  summary: ({ to, send }) =>
    send === "automatic"
      ? phrase("Forwards the mail to {to}.", { to })
      : phrase("Forwards the mail to {to}, once approved.", { to }),
  effect: ({ to, note, send }) => ({
    kind: "forward",
    target: to.toLowerCase(),
    text: note,
    automatic: send === "automatic",
  }),
  rungs: () => ["rule"],
  uses: ({ note }) => variablesIn(note),
  async run({ to, note, send }, context) {
    const rendered = note ? await renderProse(note, context) : NO_NOTE;
    if ("missing" in rendered) return { handOver: rendered.missing };
    const { mail, mailbox } = context;
    // Their auto-reply to a forward, or its bounce, would be forwarded to them again, and so on.
    const couldLoop = isAmong(to, [mailbox.address, mail.from?.address ?? "", mail.bounce?.recipient ?? ""]);
    const automatic = send === "automatic" && !couldLoop;
    const { text, origins } = rendered;
    return { outcome: "next", propose: { kind: "forward", to: to.toLowerCase(), text, origins, automatic } };
  },
});
