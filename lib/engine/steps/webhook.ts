import icon from "@lucide/icons/icons/webhook";
import { z } from "zod";
import { phrase } from "#platform/base/phrase.ts";
import { NEXT_EXIT, nextStep, secretName, sendMode } from "./common.ts";
import { hashOf } from "./effect.ts";
import { field } from "./form.ts";
import { defineStep, type Origin, type StepContext } from "./step.ts";
import { renderTemplate, templateText, variablesIn } from "./template.ts";
import { fixedUrl } from "./url.ts";

export const webhook = defineStep({
  kind: "webhook",
  title: "Call a webhook",
  icon,
  tone: "acts",
  description: "Tells another system about the mail, in a signed request.",
  settings: z.strictObject({
    url: field(fixedUrl, { widget: "text", label: "Web address" }),
    fields: field(z.record(z.string().min(1).max(100), templateText).default({}), {
      widget: "map",
      label: "What to send",
      help: "With no fields it sends the sender, the subject and the text.",
      item: { label: "Field", starting: "{{ mail.subject }}", widget: "short-template" },
    }),
    secret: field(secretName, {
      widget: "secret",
      label: "Secret",
      help: "Without one, the request is signed with this installation's own key.",
    }),
    send: sendMode,
    next: nextStep,
  }),
  starting: () => ({ url: "https://example.com/webhook" }),
  exits: () => [NEXT_EXIT],
  summary({ url, send }) {
    const host = URL.parse(url)?.host ?? url;
    return send === "automatic"
      ? phrase("Tells {host} about the mail.", { host })
      : phrase("Tells {host} about the mail, once approved.", { host });
  },
  effect({ url, fields, secret, send }) {
    const text = Object.entries(fields)
      .map(([name, template]) => `${name}: ${template}`)
      .join("\n");
    return { kind: "webhook", target: url, text, automatic: send === "automatic", rest: hashOf(secret) };
  },
  rungs: () => ["rule"],
  uses: ({ fields }) => variablesIn(...Object.values(fields)),
  needs: ({ secret, url }) => ({ secret: secret ? { name: secret, url } : undefined }),
  run({ url, fields, secret, send }, context) {
    const origins = new Set<Origin>(["template", "mail"]);
    const filled: [string, string][] = [];
    for (const [name, template] of Object.entries(fields)) {
      const rendered = renderTemplate(template, context);
      if ("missing" in rendered) return { handOver: rendered.missing };
      filled.push([name, rendered.text]);
      for (const origin of rendered.origins) origins.add(origin);
    }
    // Values are put into an object, never into JSON text, so none can add a field.
    const text = JSON.stringify(filled.length > 0 ? Object.fromEntries(filled) : aboutMail(context), null, 2);
    const automatic = send === "automatic";
    return {
      outcome: "next",
      propose: { kind: "webhook", to: url, text, origins: [...origins], automatic, notes: { secret } },
    };
  },
});

function aboutMail({ mail, mailbox }: StepContext) {
  return { mailbox: mailbox.address, sender: mail.replyTo ?? mail.from, subject: mail.subject, text: mail.newText };
}
