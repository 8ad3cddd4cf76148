import { z } from "zod";
import { isAddress, isAmong } from "#engine/mail/address.ts";
import { NEXT_EXIT, nextStep, sendMode } from "./common.ts";
import { FAULTS } from "./faults.ts";
import { field } from "./form.ts";
import { defineStep } from "./step.ts";
import { type Rendered, renderTemplate, templateText, variablesIn } from "./template.ts";

const NO_NOTE: Rendered = { text: "", origins: ["template"], echoes: [] };

const address = z
  .string()
  .trim()
  .refine((text) => isAddress(text) && !/\{[{%]/.test(text), FAULTS.address.en);

export const forward = defineStep({
  kind: "forward",
  title: { en: "Forward", cs: "Přeposlat" },
  description: { en: "Passes the mail on to a fixed address.", cs: "Přepošle zprávu na pevně danou adresu." },
  settings: z.strictObject({
    to: field(address, { widget: "address", label: { en: "To", cs: "Komu" } }),
    note: field(templateText.optional(), {
      widget: "template",
      label: { en: "Note above the mail", cs: "Poznámka nad zprávou" },
    }),
    send: sendMode,
    next: nextStep,
  }),
  starting: () => ({ to: "colleague@example.com" }),
  exits: () => [NEXT_EXIT],
  summary: ({ to, send }) =>
    send === "automatic"
      ? { en: `Forwards the mail to ${to}.`, cs: `Přepošle zprávu na ${to}.` }
      : { en: `Forwards the mail to ${to}, once approved.`, cs: `Po schválení přepošle zprávu na ${to}.` },
  rungs: () => ["rule"],
  uses: ({ note }) => variablesIn(note),
  run({ to, note, send }, context) {
    const rendered = note ? renderTemplate(note, context) : NO_NOTE;
    if ("missing" in rendered) return { handOver: rendered.missing };
    const { mail, mailbox } = context;
    // Their auto-reply to a forward, or its bounce, would be forwarded to them again, and so on.
    const couldLoop = isAmong(to, [mailbox.address, mail.from?.address ?? "", mail.bounce?.recipient ?? ""]);
    const automatic = send === "automatic" && !couldLoop;
    const { text, origins } = rendered;
    return { outcome: "next", propose: { kind: "forward", to: to.toLowerCase(), text, origins, automatic } };
  },
});
