import type { Problem } from "#platform/base/errors.ts";
import { MINUTE } from "#platform/base/time.ts";
import { isReal } from "./real-mailboxes.ts";
import type { Mailbox } from "./schema.ts";

/** Several safety polls fit in this. */
const SYNC_OVERDUE = 5 * MINUTE;

export interface MailboxState {
  id: string;
  address: string;
  sample: boolean;
  /** Mail comes in. */
  syncing: boolean;
  /** Mail comes in, and can go out. */
  healthy: boolean;
  /** The problem is one of sending. */
  cannotSend: boolean;
  lastSyncAt: number | null;
  /** Null while a mailbox that is not healthy has yet to try. */
  problem: Problem | null;
}

/** It rests on the last good sync, so a watcher that hangs or is gone shows too. */
export function stateOf(mailbox: Mailbox): MailboxState {
  const { id, address, lastSyncAt, createdAt, problem, sendOutage } = mailbox;
  const sample = !isReal(mailbox);
  const overdue = !sample && Date.now() - (lastSyncAt ?? createdAt) > SYNC_OVERDUE;
  const syncProblem = problem ?? (overdue ? NOT_SYNCING : null);
  const syncing = sample || (lastSyncAt !== null && !syncProblem);
  return {
    id,
    address,
    sample,
    syncing,
    healthy: syncing && !sendOutage,
    cannotSend: !syncProblem && sendOutage !== null,
    lastSyncAt,
    problem: syncProblem ?? sendOutage?.problem ?? null,
  };
}

const NOT_SYNCING: Problem = {
  code: "not-syncing",
  message: "The mailbox has not synced for over five minutes.",
  remedy: "Check that a Sortroom worker is running.",
};
