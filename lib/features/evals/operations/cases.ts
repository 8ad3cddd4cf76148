import { and, desc, eq, lt } from "drizzle-orm";
import { z } from "zod";
import { conversationById, runById } from "#core/conversations/rows.ts";
import {
  byId,
  type Call,
  type Download,
  defineOperation,
  pageById,
  paging,
  requireVisible,
} from "#core/operations/operation.ts";
import { readUpload } from "#core/operations/upload.ts";
import { expanded } from "#engine/flow/calls.ts";
import { currentDraft } from "#features/flows/flow-drafts.ts";
import { requireFlow, requireOwnFlow } from "#features/flows/operations/access.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { clip } from "#platform/base/text.ts";
import { deleteCases, importCases as importWritten, saveHandledMail, textOfCase } from "../cases.ts";
import { expectedSchema } from "../expected.ts";
import { MAX_CASE_FILE_BYTES, readCases, tooManyCases } from "../read-cases.ts";
import { standInMailbox } from "../runs.ts";
import { evalCases } from "../schema.ts";
import { requireCase, visibleCases } from "./access.ts";

export const saveCase = defineOperation({
  title: "Test case saved",
  summary: "Saves a conversation's latest handled mail as a case that expects what happened to it.",
  scope: "approve",
  route: "POST /cases",
  input: z.object({ conversationId: z.string() }),
  audit: ({ conversationId }) => ({ conversationId }),
  async run({ conversationId }, { store, actor, author }) {
    const found = await conversationById(store, conversationId);
    const { runId } = requireVisible(actor, found, "conversation");
    if (!runId) {
      throw new SortroomError("conflict", {
        code: "case-without-run",
        message: "No flow has handled this mail.",
        remedy: "Save a mail that went through a flow, or import cases from a file.",
      });
    }
    const { id, flowId, expected } = await saveHandledMail(store, await runById(store, runId), author);
    return { id, flowId, expected };
  },
});

export const listCases = defineOperation({
  summary: "Lists a flow's saved cases, newest first.",
  scope: "read",
  route: "GET /flows/:flowId/cases",
  input: z.object({ flowId: z.string(), ...paging }),
  async run({ flowId, limit, cursor }, call) {
    const shown = await casesOf(call, flowId);
    const { id, name, address, source, expected } = evalCases;
    const rows = await call.store.db
      .select({ id, name, address, source, expected })
      .from(evalCases)
      .where(and(shown, cursor ? lt(id, cursor) : undefined))
      .orderBy(desc(id))
      .limit(limit + 1);
    return pageById(rows, limit, await call.store.db.$count(evalCases, shown));
  },
});

export const getCase = defineOperation({
  summary: "Reads a saved case with its mail, and its flow's categories.",
  scope: "read",
  input: byId,
  async run({ id }, call) {
    const { mail, earlier, key, ...found } = await requireCase(call, id);
    const { steps } = expanded((await currentDraft(call.store, found.flowId)).definition);
    const categories = Object.values(steps).flatMap((step) => Object.keys(step.categories ?? {}));
    return { ...found, categories, subject: mail.subject, text: clip(textOfCase({ mail, earlier }), 20_000) };
  },
});

export const updateCase = defineOperation({
  title: "Test case changed",
  summary: "Changes a case's name and what it expects. Results of earlier evaluations stay as they were.",
  scope: "design",
  input: byId.extend({ name: z.string().trim().min(1).max(100), expected: expectedSchema }),
  audit: ({ id }) => ({ id }),
  async run({ id, name, expected }, call) {
    await requireCase(call, id, "change");
    await call.store.db.update(evalCases).set({ name, expected }).where(eq(evalCases.id, id));
    return { id, name, expected };
  },
});

export const deleteCase = defineOperation({
  title: "Test case deleted",
  summary: "Deletes a case and its results.",
  scope: "design",
  input: byId,
  audit: ({ id }) => ({ id }),
  async run({ id }, call) {
    await deleteCases(call.store, [(await requireCase(call, id, "change")).id]);
    return { id };
  },
});

export const importCases = defineOperation({
  title: "Test cases imported",
  summary: "Adds cases from a JSON Lines, CSV or xlsx file. If one cannot be read, none is added.",
  scope: "design",
  route: "POST /flows/:flowId/cases",
  upload: true,
  input: z.object({
    flowId: z.string(),
    name: z.string().max(255).default(""),
    encoding: z.string().max(40).optional(),
  }),
  audit: ({ flowId }) => ({ flowId }),
  async run({ flowId, ...file }, call) {
    const [mailbox = standInMailbox()] = (await requireFlow(call, flowId, "change")).mailboxes;
    const { cases, ignored } = await readCases(
      await readUpload(call.upload, MAX_CASE_FILE_BYTES, tooManyCases()),
      file,
    );
    return { ...(await importWritten(call.store, flowId, mailbox, cases, call.author)), ignored };
  },
});

export const exportCases = defineOperation({
  summary: "Downloads a flow's cases as JSON Lines, for `sortroom eval`.",
  scope: "read",
  input: z.object({ flowId: z.string() }),
  async run({ flowId }, call): Promise<Download> {
    const shown = await casesOf(call, flowId);
    const rows = await call.store.db.select().from(evalCases).where(shown).orderBy(evalCases.id);
    const lines = rows.map(({ name, mail, earlier, expected }) => {
      const { name: sender = "", address = "" } = mail.replyTo ?? {};
      const from = sender ? `${JSON.stringify(sender)} <${address}>` : address;
      const body = textOfCase({ mail, earlier });
      // Without a header that says so, automated mail would come back as a person's.
      const headers = `From: ${from || "nobody@example.org"}\nSubject: ${mail.subject}\nAuto-Submitted: auto-generated\nContent-Type: text/plain; charset=utf-8`;
      const text = mail.automated ? `${headers}\n\n${body}` : body;
      return `${JSON.stringify({ name, from, subject: mail.subject, text, ...expected })}\n`;
    });
    return { download: { name: "cases.jsonl", type: "application/jsonl", content: lines.join("") } };
  },
});

export async function casesOf(call: Call, flowId: string) {
  await requireOwnFlow(call, flowId);
  return and(eq(evalCases.flowId, flowId), visibleCases(call.actor, evalCases.mailboxId));
}
