import type { Problem } from "#platform/base/errors.ts";
import type { Mail } from "./mail.ts";

/** What a template or a snippet left unfilled in a text. */
export function placeholdersIn(text: string): string[] {
  return text.match(/\{\{-?\s*\p{L}[^{}]{0,200}\}\}|\{%-?\s*\p{L}[^{}]{0,200}%\}/gu) ?? [];
}

/** Those that must not leave. One that repeats the correspondent's own words is meant. */
export function unfilledIn(
  { subject = "", text }: { subject?: string; text: string },
  theirs?: Pick<Mail, "subject" | "newText" | "from">,
): string[] {
  const written = [theirs?.subject, theirs?.newText, theirs?.from?.name].join("\n");
  return placeholdersIn(`${subject}\n${text}`).filter((one) => !written.includes(one));
}

export function unfilledValue(value: string): Problem {
  const remedy = "Write the value in its place, or delete it.";
  return { code: "unfilled-value", message: `The text still holds ${value}.`, remedy, values: { value } };
}
