import type { Problem } from "../base/errors.ts";
import { MINUTE } from "../base/time.ts";
import { mailboxes } from "../db/schema/mailboxes.ts";
import type { Store } from "../db/store.ts";

/** Several safety polls fit in this. */
const SYNC_OVERDUE = 5 * MINUTE;

export interface MailboxHealth {
  id: string;
  address: string;
  sample: boolean;
  healthy: boolean;
  lastSyncAt: number | null;
  /** Null while a mailbox that is not healthy has yet to try. */
  problem: Problem | null;
}

/** Health rests on the last good sync, so a watcher that hangs or is gone shows too. */
export async function health(store: Store): Promise<{ healthy: boolean; mailboxes: MailboxHealth[] }> {
  const all = (await store.db.select().from(mailboxes).orderBy(mailboxes.id)).map(
    ({ id, address, source, lastSyncAt, createdAt, problem }) => {
      const sample = source === "sample";
      const overdue = !sample && Date.now() - (lastSyncAt ?? createdAt) > SYNC_OVERDUE;
      const shown = problem ?? (overdue ? NOT_SYNCING : null);
      return { id, address, sample, lastSyncAt, problem: shown, healthy: sample || (lastSyncAt !== null && !shown) };
    },
  );
  return { healthy: all.every(({ healthy }) => healthy), mailboxes: all };
}

const NOT_SYNCING: Problem = {
  code: "not-syncing",
  message: "The mailbox has not synced for over five minutes.",
  remedy: "Check that a Sortroom worker is running.",
};
