import { and, eq, isNull, or, sql } from "drizzle-orm";
import { drafts } from "#core/outbox/schema.ts";
import { promises } from "./schema.ts";

/** A sample's reply that is as good as sent. */
export const PLAYED_OUT = and(eq(drafts.status, "approved"), isNull(drafts.sendAt));

/** Joins a promise to its draft, if that has gone or may have, and went with the date still in it. */
export const IS_MADE = and(
  eq(drafts.id, promises.draftId),
  or(eq(drafts.status, "sent"), eq(drafts.status, "unknown"), PLAYED_OUT),
  sql`${drafts.text} like '%' || ${promises.words} || '%'`,
);
