import { isNull } from "drizzle-orm";
import { isReal } from "#core/mailboxes/real-mailboxes.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { skills, toolServers } from "#features/agent/schema.ts";
import { knowledgeDocuments, knowledgeDrafts } from "#features/knowledge/schema.ts";
import { lookupTables } from "#features/tables/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { httpSecrets } from "#platform/net/schema.ts";

const SHARED_TABLES = [lookupTables, httpSecrets, knowledgeDocuments, knowledgeDrafts, skills, toolServers];

/** Call it before a mailbox is added, so that the newcomer gets only what was shared with all on purpose. */
export async function keepToPresentMailboxes(store: Store): Promise<void> {
  const present = await store.db.select({ id: mailboxes.id, source: mailboxes.source }).from(mailboxes);
  // What was prepared before the first real mailbox is meant for that one.
  if (!present.some(isReal)) return;
  const mailboxIds = present.map(({ id }) => id);
  for (const table of SHARED_TABLES) await store.db.update(table).set({ mailboxIds }).where(isNull(table.mailboxIds));
}
