import { and, desc, eq, getTableColumns, lt, sql } from "drizzle-orm";
import { z } from "zod";
import { cursor, PAGE_ITEMS, pageOfText } from "#core/operations/concise.ts";
import { byId, type Call, defineOperation, pageById, paging } from "#core/operations/operation.ts";
import { readUpload } from "#core/operations/upload.ts";
import { chosenMailboxes, mailboxChoice, requireOwn, requireShared } from "#features/sharing/choice.ts";
import { EVERY_MAILBOX } from "#platform/base/sharing.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import { servingAny } from "#platform/db/sharing.ts";
import { documentText, fileTooLarge, MAX_DOCUMENT_BYTES, MAX_DOCUMENT_CHARACTERS } from "../document-text.ts";
import { changeKnowledge, deleteDocument, documentById, saveDocument, titleOfFile } from "../documents.ts";
import { knowledgeDocuments } from "../schema.ts";
import { searchKnowledge as search } from "../search.ts";
import { changeOf, noteInput, title } from "./note.ts";

const { text: _text, ...listed } = getTableColumns(knowledgeDocuments);
const excerpt = sql<string>`substr(${knowledgeDocuments.text}, 1, 200)`;

export const listKnowledge = defineOperation({
  summary: "Lists accepted knowledge, newest first: the notes and files that the agent may cite to anyone.",
  scope: "read",
  route: "GET /knowledge",
  assistants: true,
  input: z.object(paging),
  async run({ limit, cursor }, { store, actor }) {
    const visible = servingAny(knowledgeDocuments.mailboxIds, actor.mailboxIds);
    const rows = await store.db
      .select({ ...listed, excerpt })
      .from(knowledgeDocuments)
      .where(and(visible, cursor ? lt(knowledgeDocuments.id, cursor) : undefined))
      .orderBy(desc(knowledgeDocuments.id))
      .limit(limit + 1);
    const total = await store.db.$count(knowledgeDocuments, visible);
    const items = rows.map((row) => ({ ...row, excerpt: oneLine(row.excerpt.replace(/^#+ /gm, "")) }));
    return pageById(items, limit, total);
  },
  tool: {
    name: "read_knowledge",
    arguments: { cursor: "cursor" },
    input: () => ({ limit: PAGE_ITEMS }),
    answer: ({ items, total, next }) => ({
      items: items.map(({ id, title }) => ({ id, title })),
      total,
      next: next ?? undefined,
    }),
  },
});

export const searchKnowledge = defineOperation({
  summary: "Finds passages of knowledge, as the agent would.",
  scope: "read",
  route: "GET /knowledge-passages",
  assistants: true,
  inWorker: true,
  input: z.object({ q: z.string().max(2000), limit: z.coerce.number().int().min(1).max(20).default(5) }),
  run: async ({ q, limit }, { store, actor }) => ({ items: await search(store, q, limit, actor.mailboxIds) }),
  tool: {
    name: "read_knowledge",
    arguments: { q: "q" },
    answer: ({ items }) => ({ items: items.map(({ documentId, title, text }) => ({ id: documentId, title, text })) }),
  },
});

export const getKnowledge = defineOperation({
  summary: "Reads one note or file, with its revision.",
  scope: "read",
  route: "GET /knowledge/:id",
  assistants: true,
  input: byId,
  run: async ({ id }, call) => requireShared(call, await documentById(call.store, id), "document"),
  tool: {
    name: "read_knowledge",
    arguments: { id: "id", cursor },
    answer: ({ id, revision, title, text }, { cursor }) => ({ id, revision, title, ...pageOfText(text, cursor) }),
  },
});

export const saveKnowledge = defineOperation({
  title: "Knowledge saved",
  summary:
    "Adds or changes a note. The answer confirms that the agent can now cite it to anyone who writes to its mailboxes.",
  scope: "publish",
  route: "POST /knowledge",
  largeBody: true,
  input: noteInput(MAX_DOCUMENT_CHARACTERS),
  audit: ({ id, title, mailboxIds }) => ({ id, title, mailboxIds }),
  run: async (note, call) => saveDocument(call.store, await changeOf(call, note), call.author),
});

export const uploadKnowledge = defineOperation({
  title: "Knowledge uploaded",
  summary:
    "Adds the text of a Markdown, text, HTML, Word or PDF file. A file of the same name in those mailboxes is changed only with `replace`; otherwise the answer has `exists`. `unreadPages` lists pages without text, such as scans.",
  scope: "publish",
  route: "POST /knowledge-files",
  upload: true,
  input: z.object({
    name: z
      .string()
      .max(255)
      .transform((name) => clip(name, 200))
      .pipe(title),
    type: z.string().max(200).default(""),
    encoding: z.string().max(40).optional(),
    replace: z.boolean().default(false),
    mailboxIds: mailboxChoice.optional(),
  }),
  audit: ({ name, mailboxIds }) => ({ name, mailboxIds }),
  async run({ replace, mailboxIds: given, ...file }, call) {
    const { store, author, upload } = call;
    const bytes = await readUpload(upload, MAX_DOCUMENT_BYTES, fileTooLarge(file.name));
    const { text, unreadPages } = await documentText({ ...file, bytes });
    return changeKnowledge(store, async () => {
      const same = await namesake(call, file.name, given);
      // Two editions of a price list would contradict each other, and the older one may hold a person's corrections.
      if (same && same.text !== text && !replace) return { id: same.id, exists: true, unreadPages };
      const chosen = await chosenMailboxes(call, given, same);
      // An upload never takes a file from a mailbox that has it.
      const mailboxIds = same ? same.mailboxIds && chosen && [...new Set([...same.mailboxIds, ...chosen])] : chosen;
      if (same?.text === text && same.mailboxIds?.length === mailboxIds?.length)
        return { id: same.id, exists: false, unreadPages };
      if (same) await requireOwn(call, same, "document");
      const change = {
        edits: same,
        title: same?.title ?? titleOfFile(file.name),
        text,
        fileName: file.name,
        mailboxIds,
      };
      return { id: (await saveDocument(store, change, author)).id, exists: false, unreadPages };
    });
  },
});

export const deleteKnowledge = defineOperation({
  title: "Knowledge deleted",
  summary: "Deletes a note or file from the knowledge base.",
  scope: "publish",
  route: "DELETE /knowledge/:id",
  input: byId,
  audit: ({ id }) => ({ id }),
  async run({ id }, call) {
    await requireOwn(call, await documentById(call.store, id), "document");
    await deleteDocument(call.store, id);
    return { id };
  },
});

/** The file of this name that the mailboxes have. With none given, the only one that the actor sees. */
async function namesake(call: Call, fileName: string, given: string[] | undefined) {
  const chosen = given && (await chosenMailboxes(call, given));
  const within = !chosen || chosen.includes(EVERY_MAILBOX) ? call.actor.mailboxIds : chosen;
  const files = await call.store.db
    .select()
    .from(knowledgeDocuments)
    .where(and(eq(knowledgeDocuments.fileName, fileName), servingAny(knowledgeDocuments.mailboxIds, within)));
  return given || files.length === 1 ? files[0] : undefined;
}
