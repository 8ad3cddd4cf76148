import { z } from "zod";
import { NEXT_EXIT, nextStep, secretName, sendMode } from "./common.ts";
import { field } from "./form.ts";
import { defineStep, type Origin, type StepContext } from "./step.ts";
import { renderTemplate, templateText, variablesIn } from "./template.ts";
import { fixedUrl } from "./url.ts";

export const webhook = defineStep({
  kind: "webhook",
  title: { en: "Call a webhook", cs: "Zavolat webhook" },
  description: {
    en: "Tells another system about the mail, in a signed request.",
    cs: "Podepsaným požadavkem dá o zprávě vědět jinému systému.",
  },
  settings: z.strictObject({
    url: field(fixedUrl, { widget: "text", label: { en: "Web address", cs: "Webová adresa" } }),
    fields: field(z.record(z.string().min(1).max(100), templateText).default({}), {
      widget: "map",
      label: { en: "What to send", cs: "Co odeslat" },
      help: {
        en: "With no fields it sends the sender, the subject and the text.",
        cs: "Bez polí se odešle odesílatel, předmět a text.",
      },
      item: { label: { en: "Field", cs: "Pole" }, starting: "{{ mail.subject }}", widget: "short-template" },
    }),
    secret: field(secretName, {
      widget: "secret",
      label: { en: "Secret", cs: "Tajný klíč" },
      help: {
        en: "Without one, the request is signed with this installation's own key.",
        cs: "Bez něj se požadavek podepíše vlastním klíčem této instalace.",
      },
    }),
    send: sendMode,
    next: nextStep,
  }),
  starting: () => ({ url: "https://example.com/webhook" }),
  exits: () => [NEXT_EXIT],
  summary({ url, send }) {
    const host = URL.parse(url)?.host;
    return send === "automatic"
      ? { en: `Tells ${host} about the mail.`, cs: `Dá o zprávě vědět serveru ${host}.` }
      : { en: `Tells ${host} about the mail, once approved.`, cs: `Po schválení dá o zprávě vědět serveru ${host}.` };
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
