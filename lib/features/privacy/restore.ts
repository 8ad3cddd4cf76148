import { messages, unindexedMessages } from "#core/conversations/schema.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { openRestoreGap } from "#core/outbox/restore-gap.ts";
import { users } from "#features/accounts/schema.ts";
import { rebuildKnowledgeIndex } from "#features/knowledge/indexing.ts";
import { conflict } from "#platform/base/errors.ts";
import { loadBackup } from "#platform/db/backup/load.ts";
import { type Erasure, erasures } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { ownBackups } from "./backups.ts";
import { eraseAgain } from "./erasure/again.ts";
import { keepBesideData } from "./erasure/record.ts";

/**
 * Fills an installation that nobody has used from a backup. It never overwrites one that is in use. Returns how many
 * later erasures it applied.
 */
export async function restoreBackup(store: Store, path: string): Promise<number> {
  const inUse = [
    ...(await store.db.select({ id: users.id }).from(users).limit(1)),
    ...(await store.db.select({ id: mailboxes.id }).from(mailboxes).limit(1)),
  ];
  if (inUse.length > 0) {
    throw conflict(
      "restore-over-data",
      "There is already data here, which a restore would overwrite.",
      "Restore into a new folder with --data, or into an empty database.",
    );
  }
  const known = await store.db.select().from(erasures);
  let applied: Erasure[] = [];
  await loadBackup(store, path, async (backup) => {
    await store.db.insert(unindexedMessages).select(store.db.select({ id: messages.id }).from(messages));
    await rebuildKnowledgeIndex(store);
    await openRestoreGap(store);
    // The backups that it lists are the old installation's, which may still be running.
    if ((await ownBackups.get(store)).length > 0) await ownBackups.set(store, []);
    applied = await eraseAgain(store, { path, backup }, known);
  });
  await keepBesideData(store.config, await store.db.select().from(erasures));
  return applied.length;
}
