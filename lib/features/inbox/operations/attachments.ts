import { eq } from "drizzle-orm";
import { z } from "zod";
import { draftById } from "#core/conversations/rows.ts";
import { type Call, type Download, defineOperation, requireVisible } from "#core/operations/operation.ts";
import { readUpload } from "#core/operations/upload.ts";
import { mayAttach } from "#features/flows/operations/attachments.ts";
import { notFound, SortroomError } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { among } from "#platform/db/query.ts";
import { files } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";

/** Encoded for mail, this stays under the 25 MB that the large providers take. */
const MOST_MEGABYTES = 18;
const MOST_BYTES = MOST_MEGABYTES * 1e6;

const tooLarge = () =>
  new SortroomError("limit", {
    code: "attachments-too-large",
    message: `A reply's attachments may come to ${MOST_MEGABYTES} MB in all.`,
    remedy: "Send a smaller file, or a link to it.",
    values: { megabytes: MOST_MEGABYTES },
  });

export const uploadAttachment = defineOperation({
  summary: "Stores a file. Add its id to a draft's `attachments` to send it.",
  scope: "draft",
  route: "POST /attachments",
  upload: true,
  input: z.object({
    name: z
      .string()
      .trim()
      .min(1)
      .max(255)
      .transform((name) => name.replace(/[\p{Cc}/\\]/gu, "_")),
    type: z
      .string()
      .max(200)
      .regex(/^[\w.+-]+\/[\w.+-]+$/)
      .catch("application/octet-stream"),
  }),
  async run({ name, type }, { store, upload }) {
    const content = Buffer.from(await readUpload(upload, MOST_BYTES, tooLarge()));
    const file = { id: newId(), name, type, size: content.length };
    await store.insertAll(files, [{ ...file, createdAt: Date.now(), content }]);
    return file;
  },
});

export const getDraftAttachment = defineOperation({
  summary: "Downloads a file that a draft would send.",
  scope: "read",
  route: "GET /drafts/:id/attachments/:fileId",
  input: z.object({ id: z.string(), fileId: z.string() }),
  async run({ id, fileId }, { store, actor }): Promise<Download> {
    const { attachments } = requireVisible(actor, await draftById(store, id), "draft");
    const [file] = attachments.includes(fileId) ? await store.db.select().from(files).where(eq(files.id, fileId)) : [];
    if (!file) throw notFound("attachment");
    return { download: { name: file.name, type: file.type, content: file.content } };
  },
});

export async function describeFiles(store: Store, ids: string[]) {
  if (ids.length === 0) return [];
  return store.db
    .select({ id: files.id, name: files.name, type: files.type, size: files.size })
    .from(files)
    .where(among(files.id, ids));
}

export async function requireAttachable(call: Call, ids: string[], held: string[] = []): Promise<void> {
  // Only those that are new, since finding a file's owner is slow.
  for (const id of ids) if (!held.includes(id) && !(await mayAttach(call, id))) throw notFound("attachment");
  const found = await describeFiles(call.store, ids);
  if (found.length < new Set(ids).size) throw notFound("attachment");
  requireFitting(found);
}

export function requireFitting(attached: { size: number }[]): void {
  if (attached.reduce((total, { size }) => total + size, 0) > MOST_BYTES) throw tooLarge();
}
