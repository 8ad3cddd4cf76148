import type { Problem } from "../base/errors.ts";
import { mailboxes } from "../db/schema/mailboxes.ts";
import type { Store } from "../db/store.ts";
import { type MailboxState, stateOf } from "../mailbox/state.ts";

export interface Health {
  /** The database is sound, and every mailbox syncs. */
  healthy: boolean;
  database: Problem | null;
  mailboxes: MailboxState[];
}

export async function health(store: Store): Promise<Health> {
  const all = (await store.db.select().from(mailboxes).orderBy(mailboxes.id)).map(stateOf);
  const database = store.condition.problem();
  return { healthy: !database && all.every(({ syncing }) => syncing), database, mailboxes: all };
}
