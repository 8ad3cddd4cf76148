import { ne } from "drizzle-orm";
import { prepared } from "#platform/db/query.ts";
import { mailboxes } from "./schema.ts";

/** All but the sample, oldest first. */
export const realMailboxes = prepared((db) =>
  db.select().from(mailboxes).where(ne(mailboxes.source, "sample")).orderBy(mailboxes.id),
);
