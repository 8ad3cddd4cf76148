import { z } from "zod";
import type { Mail } from "#engine/mail/mail.ts";
import { baseSubject } from "#engine/mail/subject.ts";
import { perObject } from "#platform/base/caches.ts";
import type { Problem } from "#platform/base/errors.ts";
import { valueAt } from "#platform/base/json.ts";
import { valueName } from "./order-fields.ts";
import type { Provided, StepContext, Variables } from "./step.ts";

export const BUILT_IN: Provided[] = [
  { name: "sender", origin: "mail", fields: ["name", "address"] },
  { name: "mail", origin: "mail", fields: ["subject", "text"] },
  { name: "mailbox", origin: "template", fields: ["name", "address"] },
];

/** Words that mean something else in a template. */
const TAKEN = [...BUILT_IN.map(({ name }) => name), "true", "false", "nil", "null", "empty", "blank", "size"];

export const VALUE_NAME = /^\p{L}[\p{L}\p{N}_]{0,59}$/u;

export const variableName = z
  .string()
  .regex(VALUE_NAME, "Use letters, digits and underscores, as in order_number")
  .refine((name) => !TAKEN.includes(name), "That name is taken; choose another");

export type Known = Pick<StepContext, "mail" | "mailbox" | "variables">;

export function variablesOf({ mail, mailbox, variables }: Known): Variables {
  const { name = "", address = "" } = mail.replyTo ?? {};
  // Many people send with no name, and a greeting should not fail for that.
  const sender = { name: name || address.split("@")[0], address };
  return {
    ...variables,
    sender: { value: sender, origin: "mail" },
    mail: { value: { subject: mail.subject, text: mail.newText }, origin: "mail" },
    mailbox: { value: { address: mailbox.address, name: mailbox.senderName }, origin: "template" },
  };
}

/** The plain value at a path such as `order.status`, as text. Undefined when it is missing or blank. */
export function readVariable(context: Known, path: string) {
  const [name = "", ...fields] = path.split(".");
  const variables = variablesOf(context);
  const variable = Object.hasOwn(variables, name) ? variables[name] : undefined;
  const value = valueAt(variable?.value, fields);
  const text = value === undefined || typeof value === "object" ? "" : String(value).trim();
  const number = typeof value === "number" ? value : undefined;
  return variable && text ? { ...variable, value: text, number } : undefined;
}

/** Left merely missing, such a field would pass for "no" in a condition. */
export function unclearValue({ variables }: Known, [name = "", field = ""]: string[]): Problem | undefined {
  if (!variables[name]?.unclear?.includes(field)) return undefined;
  const path = `${name}.${field}`;
  return {
    code: "several-values",
    message: `The look-up found several rows, and they differ in ${valueName(path).en}.`,
    remedy: "Pick the one that is meant, or write the reply yourself.",
    values: { name: path },
    phrases: { name: valueName(path) },
    lacksData: true,
  };
}

/** The subjects and the newly written text, which is all that rules read. */
export function writtenIn(mails: Mail[]): string {
  return mails.map((mail) => `${baseSubject(mail.subject)}\n${mail.newText}`).join("\n");
}

/** The ISO 639-1 code of the sender's language, or null. */
export const senderLanguage = ({ mail }: StepContext) => languageOfMail(mail);

/** The detector is large, so it loads on first use. */
const languageOfMail = perObject(async (mail: Mail): Promise<string | null> => {
  const { languageOf } = await import("#engine/mail/language.ts");
  // A subject is often our own words, quoted back.
  return languageOf(mail.newText) ?? languageOf(writtenIn([mail]));
});
