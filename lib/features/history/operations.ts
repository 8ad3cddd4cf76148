import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { applyEvent } from "#core/conversations/apply.ts";
import { conversationsById } from "#core/conversations/rows.ts";
import { messages } from "#core/conversations/schema.ts";
import { isReal } from "#core/mailboxes/real-mailboxes.ts";
import { defineOperation, paging, visibleMailbox, visibleTo, wholeList } from "#core/operations/operation.ts";
import { LOCALES } from "#platform/base/languages.ts";
import { DAY } from "#platform/base/time.ts";
import { importJob, importSample } from "./import-history.ts";
import { importMbox } from "./import-mbox.ts";
import { beginImport, INTERRUPTED, isUnderWay } from "./progress.ts";
import { historyImports } from "./schema.ts";
import { takeUp } from "./take-up.ts";
import { findUnanswered } from "./unanswered.ts";

export const importHistory = defineOperation({
  title: "Earlier mail imported",
  summary: "Starts storing a mailbox's older mail, received and sent, as history. History triggers nothing.",
  scope: "design",
  route: "POST /mailboxes/:mailboxId/history",
  input: z.object({
    mailboxId: z.string(),
    days: z.int().min(1).max(36_500).default(90),
    language: z.enum(LOCALES).default("en").describe("Of the sample mailbox's invented mail."),
  }),
  audit: ({ mailboxId, days }) => ({ mailboxId, days }),
  async run({ mailboxId, days, language }, call) {
    const { store } = call;
    const mailbox = await visibleMailbox(call, mailboxId);
    if (!isReal(mailbox)) return importSample(store, mailbox, language);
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
  route: "GET /imports",
  input: z.object({}),
  async run(_input, { store, actor }) {
    const rows = await store.db.select().from(historyImports).where(visibleTo(actor, historyImports.mailboxId));
    const items = rows.map((row) =>
      row.status === "running" && !isUnderWay(row) ? { ...row, status: "failed" as const, problem: INTERRUPTED } : row,
    );
    return wholeList(items);
  },
});

const recent = z.object({ mailboxId: z.string(), days: z.coerce.number().int().min(1).max(365).default(30) });
const ids = z.array(z.string()).max(10_000);

export const listUnansweredHistory = defineOperation({
  summary:
    "Imported mail of the last `days` that nobody answered, as conversations, newest first. Empty until the import has ended.",
  scope: "read",
  route: "GET /mailboxes/:mailboxId/unanswered",
  input: recent.extend({ limit: paging.limit.default(500) }),
  async run({ mailboxId, days, limit }, call) {
    const { store } = call;
    const found = await findUnanswered(store, await visibleMailbox(call, mailboxId), { days });
    const items = found
      .slice(0, limit)
      .map(({ conversation: { id, name, address, subject, snippet, lastMessageAt } }) => {
        return { id, name, address, subject, snippet, lastMessageAt };
      });
    const ours = and(eq(messages.mailboxId, mailboxId), eq(messages.direction, "out"), eq(messages.history, true));
    const sent = found.length > 0 && (await store.db.select({ id: messages.id }).from(messages).where(ours).limit(1));
    return { items, total: found.length, lacksSentMail: sent && sent.length === 0 };
  },
});

export const answerUnansweredHistory = defineOperation({
  title: "Flow run on unanswered earlier mail",
  summary:
    "Runs the published flow on imported mail that is still unanswered: on `ids`, or on all. Every reply, forward and webhook waits for approval.",
  scope: "approve",
  route: "POST /mailboxes/:mailboxId/unanswered/run",
  input: recent.extend({ ids: ids.optional() }),
  audit: ({ mailboxId, days }) => ({ mailboxId, days }),
  run: async ({ mailboxId, ...wanted }, call) => ({
    started: await takeUp(call.store, await visibleMailbox(call, mailboxId), wanted, call.portsFor),
  }),
});

export const dismissUnansweredHistory = defineOperation({
  title: "Unanswered earlier mail dismissed",
  summary: "Takes imported mail off the unanswered list: `ids`, or all. It stays in Earlier mail. Returns their ids.",
  scope: "approve",
  route: "POST /mailboxes/:mailboxId/unanswered/dismiss",
  input: recent.extend({ ids: ids.optional() }),
  audit: ({ mailboxId, days }) => ({ mailboxId, days }),
  async run({ mailboxId, ...wanted }, call) {
    const { store } = call;
    const mailbox = await visibleMailbox(call, mailboxId);
    return store.transaction(async () => {
      const found = (await findUnanswered(store, mailbox, wanted)).map(({ conversation }) => conversation);
      await applyEvent(store, found, { type: "closed" });
      return { ids: found.map(({ id }) => id) };
    }, mailboxId);
  },
});

export const restoreUnansweredHistory = defineOperation({
  title: "Unanswered earlier mail listed again",
  summary: "Puts dismissed mail back on the unanswered list.",
  scope: "approve",
  route: "POST /mailboxes/:mailboxId/unanswered/restore",
  input: z.object({ mailboxId: z.string(), ids }),
  audit: ({ mailboxId }) => ({ mailboxId }),
  async run({ mailboxId, ids }, call) {
    const { store } = call;
    await visibleMailbox(call, mailboxId);
    return store.transaction(async () => {
      const dismissed = [...(await conversationsById(store, ids)).values()].filter(
        (one) => one.mailboxId === mailboxId && one.place === "history" && one.closed,
      );
      await applyEvent(store, dismissed, { type: "undone", before: { closed: false } });
      return { ids: dismissed.map(({ id }) => id) };
    }, mailboxId);
  },
});
