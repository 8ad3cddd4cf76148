import { and, isNull, ne } from "drizzle-orm";
import { prepared } from "#platform/db/query.ts";
import { mailboxes } from "./schema.ts";

/** Whether its mail is anybody's. The sample's reaches no other system, and counts as no evidence. */
export function isReal({ source }: { source: string }): boolean {
  return source !== "sample";
}

export const IS_REAL = ne(mailboxes.source, "sample");

export const NOT_REMOVED = isNull(mailboxes.removedAt);

/** Oldest first. */
export const realMailboxes = prepared((db) =>
  db.select().from(mailboxes).where(and(IS_REAL, NOT_REMOVED)).orderBy(mailboxes.id),
);
