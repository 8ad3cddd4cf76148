import icon from "@lucide/icons/icons/webhook";
import { z } from "zod";
import type { Problem } from "#platform/base/errors.ts";
import { shortHash } from "#platform/base/hash.ts";
import { phrase } from "#platform/base/phrase.ts";
import { answerFields } from "./answer-fields.ts";
import type { Change } from "./change.ts";
import { NEXT_EXIT, nextStep, secretName, sendMode } from "./common.ts";
import { hashOf } from "./effect.ts";
import { choiceOf, field } from "./form.ts";
import { fillBody, jsonBody, variablesInBody } from "./json-body.ts";
import { unconfirmedValue } from "./ownership.ts";
import { defineStep, type Origin, type ServerRequest, type StepContext } from "./step.ts";
import { renderTemplate, templateText, variablesIn } from "./template.ts";
import { filledUrl, hostOf, slotsIn, urlWithValues } from "./url.ts";
import { readVariable, variableName, variablesOf } from "./variables.ts";

const METHODS = { POST: "POST", PUT: "PUT", PATCH: "PATCH", DELETE: "DELETE" };
const IF_UNCLEAR = { person: "Ask a person", retry: "Send it again, under the same key" };

const settings = z
  .strictObject({
    url: field(urlWithValues, {
      widget: "short-template",
      label: "Web address",
      placeholder: "https://example.com/labels",
    }),
    method: field(choiceOf(METHODS).default("POST"), {
      widget: "choice",
      label: "Method",
      options: METHODS,
      inline: true,
    }),
    secret: field(secretName, {
      widget: "secret",
      label: "Secret",
      help: "Without one, the request is signed with this installation's own key.",
    }),
    fields: field(z.record(z.string().min(1).max(100), templateText).default({}), {
      widget: "map",
      label: "What to send, as text",
      item: { label: "Field", starting: "{{ mail.subject }}", widget: "short-template" },
      onlyIfSet: true,
    }),
    body: field(jsonBody.optional(), {
      widget: "body",
      label: "What to send",
      help: "With no fields, POST sends the sender, the subject and the text.",
    }),
    answerFields: answerFields(),
    resultField: field(z.string().optional(), {
      widget: "text",
      label: "Part of the answer",
      help: "Leave it empty to use the whole answer.",
    }),
    as: field(variableName.optional(), {
      widget: "text",
      label: "Call the result",
      help: "Later steps use it by this name.",
    }),
    send: sendMode,
    ifUnclear: field(choiceOf(IF_UNCLEAR).optional(), {
      widget: "choice",
      label: "If the server does not confirm it",
      placeholder: "Ask a person, unless it only tells of the mail",
      options: IF_UNCLEAR,
    }),
    next: nextStep,
  })
  .refine(({ fields, body }) => !body || Object.keys(fields).length === 0, {
    path: ["body"],
    error: "Send either these fields or those as text above, not both",
  });

type WebhookSettings = z.output<typeof settings>;

export const webhook = defineStep({
  kind: "webhook",
  title: "Call a webhook",
  icon,
  tone: "acts",
  description: "Has another system do something, such as make a return label, and keeps its answer.",
  settings,
  starting: (say) => ({ url: "", as: say("answer"), ifUnclear: "person" }),
  exits: () => [NEXT_EXIT],
  summary({ url, send }) {
    const host = hostOf(url);
    return send === "automatic"
      ? phrase("Sends a request to {host}.", { host })
      : phrase("Sends a request to {host}, once approved.", { host });
  },
  effect(settings) {
    const { url, method, fields, body, secret, send } = settings;
    const lines = Object.entries(fields).map(([name, template]) => `${name}: ${template}`);
    const text = body ? JSON.stringify(body, null, 2) : lines.join("\n");
    const rest = method === "POST" ? hashOf(secret) : hashOf(secret, method);
    return { kind: "webhook", target: url, text, automatic: send === "automatic", rest };
  },
  rungs: () => ["rule"],
  provides: ({ as, answerFields: types }) => (as ? [{ name: as, origin: "lookup", fields: "any", types }] : []),
  uses: (settings) => valuesSent(settings).map((path) => path.split(".")),
  needs: ({ secret, url }) => ({ secret: secret ? { name: secret, url } : undefined }),
  request: requestOf,
  run(settings, context) {
    const request = requestOf(settings, context);
    if ("missing" in request) return { handOver: request.missing };
    const { url: to, body: text = "", secret } = request;
    const variables = variablesOf(context);
    const used = valuesSent(settings).map((path) => variables[path.split(".")[0] ?? ""]);
    const origins = new Set<Origin>(["template", "mail", ...used.flatMap((variable) => variable?.origin ?? [])]);
    const change = changeOf(settings, context);
    const automatic = settings.send === "automatic";
    return {
      outcome: "next",
      detail: change && { request: shortHash(to + text) },
      propose: { kind: "webhook", to, text, origins: [...origins], automatic, notes: { secret, change } },
    };
  },
});

function valuesSent(settings: WebhookSettings): string[] {
  return [...slotsIn(settings.url), ...inBody(settings)];
}

function inBody({ fields, body }: WebhookSettings): string[] {
  return [...variablesIn(...Object.values(fields)), ...variablesInBody(body)].map((path) => path.join("."));
}

/** Missing for a step with only the settings of the first format, which tells of the mail, at least once. */
function changeOf(settings: WebhookSettings, context: StepContext): Change | undefined {
  const { url, method, body, as, resultField, ifUnclear } = settings;
  if (!as && !body && !ifUnclear && method === "POST" && slotsIn(url).length === 0) return undefined;
  const doubt = unconfirmedValue(context, slotsIn(url), inBody(settings));
  const variables = variablesOf(context);
  const telling = valuesSent(settings).flatMap((path) => {
    const variable = /^(?:mail|sender)\b/.test(path) ? undefined : variables[path.split(".")[0] ?? ""];
    return variable && variable.origin !== "template" ? { ...variable, path } : [];
  });
  const about = hashOf(telling.map(({ path }) => readVariable(context, path)?.value));
  const namesThing = telling.some(({ origin, confirms }) => origin === "mail" || confirms?.length) || undefined;
  return { method, once: ifUnclear !== "retry", about, namesThing, as, resultField, doubt };
}

function requestOf(settings: WebhookSettings, context: StepContext): ServerRequest | { missing: Problem } {
  const { method, secret } = settings;
  const url = filledUrl(settings.url, context);
  if (typeof url !== "string") return url;
  const filled = bodyOf(settings, context);
  if ("missing" in filled) return filled;
  return { url, method, secret, body: filled.body && JSON.stringify(filled.body, null, 2), changes: true };
}

function bodyOf(
  { method, fields, body }: WebhookSettings,
  context: StepContext,
): { body?: object } | { missing: Problem } {
  if (body) return fillBody(body, context);
  const filled: [string, string][] = [];
  for (const [name, template] of Object.entries(fields)) {
    const rendered = renderTemplate(template, context);
    if ("missing" in rendered) return rendered;
    filled.push([name, rendered.text]);
  }
  if (filled.length > 0) return { body: Object.fromEntries(filled) };
  return method === "POST" ? { body: aboutMail(context) } : {};
}

function aboutMail({ mail, mailbox }: StepContext) {
  return { mailbox: mailbox.address, sender: mail.replyTo ?? mail.from, subject: mail.subject, text: mail.newText };
}
