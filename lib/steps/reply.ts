import { z } from "zod";
import { shortHash } from "../base/hash.ts";
import { NEXT_EXIT, nextStep, sendMode } from "./common.ts";
import { defineStep } from "./step.ts";
import { renderTemplate, templateText } from "./template.ts";

export const reply = defineStep({
  kind: "reply",
  title: { en: "Reply from a template", cs: "Odpovědět šablonou" },
  settings: z.strictObject({ template: templateText, send: sendMode, next: nextStep }),
  exits: () => [NEXT_EXIT],
  summary: ({ send }) =>
    send === "automatic"
      ? { en: "Sends a reply from a template.", cs: "Odešle odpověď podle šablony." }
      : { en: "Drafts a reply from a template, for approval.", cs: "Připraví odpověď podle šablony ke schválení." },
  rungs: () => ["rule"],
  async run({ template, send }, context) {
    const { mail, step, arrival, ports } = context;
    if (mail.automated) return { outcome: "next" };
    const rendered = renderTemplate(template, context);
    if ("missing" in rendered) return { handOver: rendered.missing };
    const templateKey = shortHash(template);
    const automatic =
      send === "automatic" || (await ports.earnedSending?.({ step, templateKey, rung: arrival.rung })) === true;
    return { outcome: "next", propose: { kind: "reply", ...rendered, templateKey, automatic } };
  },
});
