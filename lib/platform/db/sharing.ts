import { type Column, inArray, isNull, like, or, type SQL } from "drizzle-orm";
import { forbidden } from "#platform/base/errors.ts";
import { EVERY_MAILBOX, type Shared, servesAny } from "#platform/base/sharing.ts";
import { json } from "./columns.ts";
/** `servesAny` as a condition. */
export function servingAny(mailboxIds: Column, wanted: string[] | null): SQL | undefined {
  if (!wanted) return undefined;
  if (wanted.length === 0) return inArray(mailboxIds, []);
  return or(isNull(mailboxIds), ...[EVERY_MAILBOX, ...wanted].map((id) => like(mailboxIds, `%"${id}"%`)));
}

export function requireServing(thing: Shared & { name: string }, wanted: string[] | null): void {
  if (servesAny(thing, wanted)) return;
  throw forbidden(
    "not-shared",
    `"${thing.name}" is not shared with this mailbox.`,
    "Ask an administrator to add the mailbox to those that it serves.",
    { values: { name: thing.name } },
  );
}

/** For what several mailboxes may share. See `Shared`. */
export const sharedColumns = () => ({ mailboxIds: json<string[]>() });
