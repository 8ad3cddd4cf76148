import { mailsById } from "#core/conversations/rows.ts";
import { placeholdersIn } from "#engine/mail/placeholders.ts";
import { invalid } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import type { Draft } from "./schema.ts";

/** Refuses a mail that still holds a snippet's `{{ value }}`. One that repeats the correspondent's own words is meant. */
export async function requireFilled(store: Store, { kind, author, subject, text, answers }: Draft): Promise<void> {
  const found = kind === "webhook" || author.kind === "flow" ? [] : placeholdersIn(`${subject}\n${text}`);
  if (found.length === 0) return;
  const theirs = (await mailsById(store, [answers])).get(answers)?.mail;
  const written = theirs ? [theirs.subject, theirs.newText, theirs.replyTo?.name].join("\n") : "";
  const value = found.find((one) => !written.includes(one));
  if (!value) return;
  throw invalid("unfilled-value", `The text still holds ${value}.`, "Write the value in its place, or delete it.", {
    values: { value },
  });
}
