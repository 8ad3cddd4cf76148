import { type Column, inArray, isNull, like, or, type SQL } from "drizzle-orm";
import { SortroomError } from "../base/errors.ts";
import { EVERY_MAILBOX, type Shared, servesAny } from "../base/sharing.ts";
import { skills, toolServers } from "./schema/agent.ts";
import { knowledgeDocuments, knowledgeDrafts } from "./schema/knowledge.ts";
import { httpSecrets, lookupTables } from "./schema/lookups.ts";
import { mailboxes } from "./schema/mailboxes.ts";
import type { Store } from "./store.ts";

const SHARED_TABLES = [lookupTables, httpSecrets, knowledgeDocuments, knowledgeDrafts, skills, toolServers];

/** `servesAny` as a condition. */
export function servingAny(mailboxIds: Column, wanted: string[] | null): SQL | undefined {
  if (!wanted) return undefined;
  if (wanted.length === 0) return inArray(mailboxIds, []);
  return or(isNull(mailboxIds), ...[EVERY_MAILBOX, ...wanted].map((id) => like(mailboxIds, `%"${id}"%`)));
}

export function requireServing(thing: Shared & { name: string }, wanted: string[] | null): void {
  if (servesAny(thing, wanted)) return;
  throw new SortroomError("forbidden", {
    code: "not-shared",
    message: `"${thing.name}" is not shared with this mailbox.`,
    remedy: "Ask an administrator to add the mailbox to those that it serves.",
    values: { name: thing.name },
  });
}

/** Call it before a mailbox is added, so that the newcomer gets only what was shared with all on purpose. */
export async function keepToPresentMailboxes(store: Store): Promise<void> {
  const present = await store.db.select({ id: mailboxes.id, source: mailboxes.source }).from(mailboxes);
  // What was prepared before the first real mailbox is meant for that one.
  if (present.every(({ source }) => source === "sample")) return;
  const mailboxIds = present.map(({ id }) => id);
  for (const table of SHARED_TABLES) await store.db.update(table).set({ mailboxIds }).where(isNull(table.mailboxIds));
}
