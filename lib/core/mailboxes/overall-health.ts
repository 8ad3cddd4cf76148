import type { Problem } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import { NOT_REMOVED } from "./real-mailboxes.ts";
import { mailboxes } from "./schema.ts";
import { type MailboxState, stateOf } from "./state.ts";

export interface Health {
  /** The database is sound, and every mailbox syncs. */
  healthy: boolean;
  database: Problem | null;
  mailboxes: MailboxState[];
}

export async function health(store: Store): Promise<Health> {
  const all = (await store.db.select().from(mailboxes).where(NOT_REMOVED).orderBy(mailboxes.id)).map(stateOf);
  const database = store.condition.problem();
  return { healthy: !database && all.every(({ syncing }) => syncing), database, mailboxes: all };
}
