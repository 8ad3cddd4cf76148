import { isOpen } from "#engine/calendar/business-time.ts";
import { calendarOf } from "#engine/calendar/calendar.ts";
import { domainOf } from "#engine/mail/address.ts";
import type { Problem } from "#platform/base/errors.ts";
import { AMOUNT_TESTS } from "./condition-tests.ts";
import { ADDRESS_FIELDS, type Condition } from "./conditions.ts";
import { operandOf, todayIn } from "./operands.ts";
import type { StepContext } from "./step.ts";
import { orderHolds, plain, textHolds, type Verdict, valueHolds } from "./value-holds.ts";
import { senderLanguage } from "./variables.ts";

/** Whether a condition holds, or why that cannot be told. A doubt never passes for "no". */
export async function holds(condition: Condition, context: StepContext): Promise<Verdict> {
  const { field, test, header = "" } = condition;
  if (field === "variable") return valueHolds(condition, context);
  const read = await readField(field, header, context);
  if (!Array.isArray(read)) return typeof read === "boolean" ? read === (test === "yes") : read;
  const texts = read.filter((text): text is string => Boolean(text));
  const value = String(condition.value);
  if (test in AMOUNT_TESTS) {
    // Most mail lacks most headers, so that is no doubt.
    const subject = { name: header, value: texts[0], origin: "mail" as const };
    return texts.length > 0 && orderHolds(test, subject, operandOf(condition.value, context), context);
  }
  if (!ADDRESS_FIELDS.includes(field) || test === "matches") return textHolds(test, texts, value);
  const verdicts = listedIn(value).map((one) => (field === "domain" ? domainHolds : textHolds)(test, texts, one));
  return test === "is-not" || test === "does-not-contain" ? verdicts.every(Boolean) : verdicts.some(Boolean);
}

/** The addresses or domains in a list, without the names that a mail program copies along with them. */
function listedIn(value: string): string[] {
  const parts = value.split(/[,;]/).flatMap((part) => part.trim() || []);
  const listed = value.includes("<")
    ? (value.match(/[^\s,;<>"]+@[^\s,;<>"]+/g) ?? [])
    : parts.flatMap((part) => (part.split(/\s+/).every((word) => /\.\p{L}/u.test(word)) ? part.split(/\s+/) : part));
  return listed.length > 0 ? listed : [value];
}

function domainHolds(test: Condition["test"], texts: string[], value: string): boolean {
  const domain = plain(value).replace(/^@/, "");
  if (test !== "ends-with") return textHolds(test, texts, domain);
  // "ends with shop.cz" must not let in "fakeshop.cz".
  return texts.some((text) => plain(`.${text}`).endsWith(domain.replace(/^\.?/, ".")));
}

async function readField(
  field: Exclude<Condition["field"], "variable">,
  header: string,
  context: StepContext,
): Promise<Verdict | (string | undefined)[]> {
  const { mail, unanswered, ports, now } = context;
  switch (field) {
    case "sender":
      return [mail.from?.address];
    case "domain":
      return [domainOf(mail.from?.address ?? "")];
    case "recipient":
      return [...mail.to, ...mail.cc].map(({ address }) => address);
    case "subject":
      return [mail.subject];
    case "text":
      return unanswered.map(({ newText }) => newText);
    case "header": {
      const wanted = header.trim().replace(/:$/, "").toLowerCase();
      return mail.headers.filter(([name]) => name === wanted).map(([, value]) => value);
    }
    case "attachment":
      return unanswered.flatMap(({ attachments }) => attachments.map(({ name, type }) => name || type));
    case "language":
      return [(await senderLanguage(context)) ?? undefined];
    case "automated":
      return mail.automated !== null;
    case "authenticated":
      return mail.dmarc === "pass";
    case "first-contact":
      return ports.wroteBefore ? !(await ports.wroteBefore(unanswered, now)) : mail.references.length === 0;
    case "follow-up":
      return mail.references.length > 0 || (await ports.conversation?.hasWritten()) === true;
    case "upset":
    case "urgent":
      return context.mood?.()[field] === true;
    case "several-requests":
      return context.request !== undefined || (context.takeOver?.decision.requests.length ?? 0) > 1;
    case "business-hours":
      return isOpen(await calendarOf(context.mailbox), now);
    case "holiday": {
      const calendar = await calendarOf(context.mailbox);
      return calendar.isHoliday(todayIn(context)) || (calendar.knowsHolidays ? false : NO_COUNTRY);
    }
  }
}

const NO_COUNTRY: Problem = {
  code: "holidays-unknown",
  message: "It is not known whose public holidays this mailbox keeps.",
  remedy: "Choose a country under Business hours in the mailbox's settings.",
};
