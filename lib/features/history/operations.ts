import { z } from "zod";
import { isReal } from "#core/mailboxes/real-mailboxes.ts";
import { defineOperation, visibleMailbox, visibleTo } from "#core/operations/operation.ts";
import { invalid } from "#platform/base/errors.ts";
import { DAY } from "#platform/base/time.ts";
import { beginImport, INTERRUPTED, importJob, importMbox, STALLED_AFTER } from "./import-history.ts";
import { historyImports } from "./schema.ts";

export const importHistory = defineOperation({
  title: "Earlier mail imported",
  summary: "Starts storing a mailbox's older mail, received and sent, as history. History triggers nothing.",
  scope: "design",
  route: "POST /mailboxes/:mailboxId/history",
  input: z.object({ mailboxId: z.string(), days: z.int().min(1).max(36_500).default(90) }),
  audit: (input) => input,
  async run({ mailboxId, days }, call) {
    const { store } = call;
    if (!isReal(await visibleMailbox(call, mailboxId))) {
      throw invalid(
        "sample-no-history",
        "The sample mailbox has no server to import from.",
        "Connect a mailbox, or upload an mbox file.",
      );
    }
    return store.transaction(async () => {
      const progress = await beginImport(store, mailboxId);
      await importJob.enqueue(store, { id: progress.id, mailboxId, since: Math.max(0, Date.now() - days * DAY) });
      return progress;
    }, mailboxId);
  },
});

export const uploadHistory = defineOperation({
  title: "Earlier mail uploaded",
  summary: "Stores the mail of an uploaded mbox file as a mailbox's history, and answers once all of it is stored.",
  scope: "design",
  route: "POST /mailboxes/:mailboxId/mbox",
  upload: true,
  input: z.object({ mailboxId: z.string(), size: z.coerce.number().min(0).optional() }),
  audit: ({ mailboxId }) => ({ mailboxId }),
  run: async ({ mailboxId, size }, call) =>
    importMbox(
      call.store,
      await visibleMailbox(call, mailboxId),
      call.upload ?? new ReadableStream({ start: (stream) => stream.close() }),
      size,
    ),
});

export const listHistoryImports = defineOperation({
  summary: "Returns the progress of each mailbox's latest import.",
  scope: "read",
  input: z.object({}),
  async run(_input, { store, actor }) {
    const rows = await store.db.select().from(historyImports).where(visibleTo(actor, historyImports.mailboxId));
    const items = rows.map((row) =>
      row.status === "running" && row.updatedAt < Date.now() - STALLED_AFTER
        ? { ...row, status: "failed" as const, problem: INTERRUPTED }
        : row,
    );
    return { items };
  },
});
