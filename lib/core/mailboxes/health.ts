import { eq } from "drizzle-orm";
import { isSortroomError, type Problem, SortroomError } from "#platform/base/errors.ts";
import { log } from "#platform/base/log.ts";
import { SECOND } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { storedAccount } from "./accounts.ts";
import { explain } from "./problems.ts";
import { type Mailbox, mailboxes } from "./schema.ts";

/** Each write is a flush to disk, and syncs come by the hundred while replies go out. */
const WRITE_INTERVAL = 15 * SECOND;

/** Records a good sync, in the table and in `mailbox`. */
export async function recordSync(store: Store, mailbox: Mailbox, first: boolean): Promise<void> {
  const recovered = first || mailbox.problem !== null;
  if (!recovered && Math.abs(Date.now() - (mailbox.lastSyncAt ?? 0)) < WRITE_INTERVAL) return;
  await record(store, mailbox, { lastSyncAt: Date.now(), problem: null }, recovered);
}

export async function recordProblem(store: Store, mailbox: Mailbox, problem: Problem): Promise<void> {
  if (mailbox.problem?.message === problem.message) return;
  log.warn({ mailbox: mailbox.id, code: problem.code }, "mailbox does not sync");
  await record(store, mailbox, { problem }, true);
}

async function record(store: Store, mailbox: Mailbox, state: Partial<Mailbox>, announce: boolean) {
  await store.db.update(mailboxes).set(state).where(eq(mailboxes.id, mailbox.id));
  Object.assign(mailbox, state);
  if (announce) await store.publish("mailboxes", mailbox.id);
}

export async function explainImap(store: Store, mailboxId: string, error: unknown): Promise<SortroomError> {
  if (isSortroomError(error)) return error;
  return explain(error, (await storedAccount(store, mailboxId)).imap);
}

export function notStored(cause: unknown): SortroomError {
  log.error({ error: cause }, "mail could not be stored");
  const problem = {
    code: "mail-not-stored",
    message: "New mail could not be stored. It is safe on the mail server.",
    remedy: "Check that the disk is not full and that the database is running. Sortroom keeps trying.",
  };
  return new SortroomError("unavailable", problem, { cause });
}
