import { and, eq } from "drizzle-orm";
import { settleFlagged } from "#core/conversations/answered-flag.ts";
import type { Arrival } from "#core/conversations/arrival.ts";
import { ingest } from "#core/conversations/ingest.ts";
import { messages } from "#core/conversations/schema.ts";
import { conflict, isSortroomError, type Problem } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { MINUTE } from "#platform/base/time.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { historyImports } from "./schema.ts";

export type Import = typeof historyImports.$inferSelect;

/** An import that has not moved for five minutes died with its process. */
export function isUnderWay({ status, updatedAt }: Pick<Import, "status" | "updatedAt">): boolean {
  return status === "running" && updatedAt > Date.now() - 5 * MINUTE;
}

export function beginImport(store: Store, mailboxId: string): Promise<Import> {
  return store.transaction(async () => {
    const earlier = await importOf(store, mailboxId);
    if (earlier && isUnderWay(earlier)) {
      throw conflict("import-running", "This mailbox's history is being imported already.", "Wait for that to finish.");
    }
    const row: Import = {
      mailboxId,
      id: newId(),
      status: "running",
      mails: 0,
      skipped: 0,
      share: 0,
      problem: null,
      updatedAt: Date.now(),
    };
    await store.db
      .insert(historyImports)
      .values(row)
      .onConflictDoUpdate({ target: historyImports.mailboxId, set: row });
    await store.publish("progress", "import");
    return row;
  }, mailboxId);
}

export async function keepAsHistory(store: Store, progress: Import, arrivals: Arrival[], share: number) {
  const readable = arrivals.filter(({ problem }) => !problem).map((arrival) => ({ ...arrival, history: true }));
  // History starts no run, so it needs no ports.
  await ingest(store, progress.mailboxId, readable, async () => ({}));
  const skipped = progress.skipped + arrivals.length - readable.length;
  await saveProgress(store, progress, { mails: progress.mails + readable.length, skipped, share });
}

/** Notes the flag, which keeps a mail off the unanswered list. */
export async function noteHandled(store: Store, mailboxId: string, handled: Arrival[]) {
  if (handled.length === 0) return;
  const { id, conversationId, messageId, address, direction, history } = messages;
  const fingerprints = handled.map(({ mail }) => mail.fingerprint);
  const here = and(eq(messages.mailboxId, mailboxId), eq(direction, "in"), eq(history, true));
  const stored = await store.db
    .select({ id, mailboxId: messages.mailboxId, conversationId, messageId, address })
    .from(messages)
    .where(and(among(messages.fingerprint, fingerprints), here));
  await settleFlagged(store, mailboxId, stored);
}

export async function importOf(store: Store, mailboxId: string): Promise<Import | undefined> {
  return (await store.db.select().from(historyImports).where(eq(historyImports.mailboxId, mailboxId)))[0];
}

export async function saveProgress(store: Store, progress: Import, changes: Partial<Import>) {
  Object.assign(progress, changes, { updatedAt: Date.now() });
  const same = and(eq(historyImports.mailboxId, progress.mailboxId), eq(historyImports.id, progress.id));
  await store.db.update(historyImports).set(progress).where(same);
  await store.publish("progress", "import");
}

export function failImport(store: Store, progress: Import, error: unknown) {
  return saveProgress(store, progress, {
    status: "failed",
    problem: isSortroomError(error) ? error.problem : INTERRUPTED,
  });
}

export const INTERRUPTED: Problem = {
  code: "import-interrupted",
  message: "The import was interrupted.",
  remedy: "Start it again. Mail that is already stored is not stored twice.",
};
