import { isOpen } from "#engine/calendar/business-time.ts";
import { calendarOf } from "#engine/calendar/calendar.ts";
import { domainOf } from "#engine/mail/address.ts";
import type { Problem } from "#platform/base/errors.ts";
import { clip, fold, oneLine } from "#platform/base/text.ts";
import { compareValues } from "./compare.ts";
import type { Condition } from "./conditions.ts";
import { matchesPattern } from "./pattern.ts";
import type { StepContext } from "./step.ts";
import { readVariable, senderLanguage, unclearValue } from "./variables.ts";

/** Whether a condition holds, or why that cannot be told. A doubt never passes for "no". */
export async function holds(condition: Condition, context: StepContext): Promise<boolean | Problem> {
  const { test } = condition;
  const unclear = condition.field === "variable" && unclearValue(context, condition.variable?.split(".") ?? []);
  if (unclear) return unclear;
  const read = await readField(condition, context);
  if (typeof read === "boolean") return read === (test === "yes");
  const texts = read.filter((text): text is string => Boolean(text));
  const value = String(condition.value);
  const wanted = plain(condition.field === "domain" ? value.replace(/^\s*@/, "") : value);
  const any = (passes: (text: string) => boolean) => texts.some((text) => passes(plain(text)));

  switch (test) {
    case "contains":
    case "does-not-contain":
      return any((text) => text.includes(wanted)) === (test === "contains");
    case "is":
    case "is-not": {
      const byValue = condition.field === "variable";
      return any((text) => text === wanted || (byValue && compareValues(text, wanted) === 0)) === (test === "is");
    }
    case "starts-with":
      return any((text) => text.startsWith(wanted));
    case "ends-with":
      // "ends with shop.cz" must not let in "fakeshop.cz".
      if (condition.field === "domain") return any((text) => `.${text}`.endsWith(wanted.replace(/^\.?/, ".")));
      return any((text) => text.endsWith(wanted));
    case "matches":
      return texts.some((text) => matchesPattern(value, text));
    case "more-than":
    case "less-than": {
      const [text] = texts;
      if (text === undefined) return false;
      const order = compareValues(numberIn(condition, context) ?? text, condition.value);
      return order === undefined ? incomparable(text, value) : test === "more-than" ? order > 0 : order < 0;
    }
    default:
      return texts.length > 0 === (test === "present");
  }
}

const plain = (text: string) => fold(oneLine(text));

/** As text, the number 1.234 would be ambiguous. */
function numberIn({ field, variable = "" }: Condition, context: StepContext): number | undefined {
  return field === "variable" ? readVariable(context, variable)?.number : undefined;
}

async function readField(condition: Condition, context: StepContext): Promise<boolean | (string | undefined)[]> {
  const { mail, unanswered, ports, now } = context;
  switch (condition.field) {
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
      const wanted = condition.header?.trim().replace(/:$/, "").toLowerCase();
      return mail.headers.filter(([name]) => name === wanted).map(([, value]) => value);
    }
    case "attachment":
      return unanswered.flatMap(({ attachments }) => attachments.map(({ name, type }) => name || type));
    case "language":
      return [(await senderLanguage(context)) ?? undefined];
    case "variable":
      return [readVariable(context, condition.variable ?? "")?.value];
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
      return context.mood?.()[condition.field] === true;
    case "several-requests":
      return context.request !== undefined || (context.takeOver?.decision.requests.length ?? 0) > 1;
    case "business-hours":
      return isOpen(await calendarOf(context.mailbox), context.now);
  }
}

function incomparable(found: string, wanted: string): Problem {
  const value = clip(found, 60);
  return {
    code: "cannot-compare",
    message: `"${value}" and "${wanted}" are not clearly two numbers or two dates, so they cannot be compared.`,
    remedy: "Settle this mail yourself. Write numbers as 1234.5 and dates as 2026-03-12.",
    values: { value, wanted },
  };
}
