import { type Column, eq, inArray, or, sql } from "drizzle-orm";
import { z } from "zod";
import { sees } from "#core/operations/actor.ts";
import { type Call, defineOperation } from "#core/operations/operation.ts";
import { readUpload } from "#core/operations/upload.ts";
import { draftRevisions, drafts } from "#core/outbox/schema.ts";
import { flowVersions } from "#core/runs/schema.ts";
import { attachmentsOf, nameOfMissing, withMissingFiles } from "#engine/flow/attachments.ts";
import type { Flow } from "#engine/flow/flow.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { oneLine } from "#platform/base/text.ts";
import { files } from "#platform/db/schema.ts";
import { currentDraft } from "../flow-drafts.ts";
import { flowDrafts } from "../schema.ts";
import { readableFlow } from "./access.ts";

const MAX_ATTACHMENT_BYTES = 10 * 1024 * 1024;

export const uploadFlowFile = defineOperation({
  summary: "Stores a file of up to 10 MB for a reply step to attach, and returns its id.",
  scope: "design",
  upload: true,
  input: z.object({ name: z.string().min(1).max(200).transform(oneLine), type: z.string().max(200).default("") }),
  async run({ name, type: given }, { store, upload }) {
    const tooLarge = { code: "flow-file-too-large", message: "The file is over 10 MB.", remedy: "Link to it instead." };
    const content = await readUpload(upload, MAX_ATTACHMENT_BYTES, new SortroomError("limit", tooLarge));
    const type = /^[\w.+-]+\/[\w.+-]+$/.test(given) ? given : "application/octet-stream";
    const file = { id: newId(), name, size: content.length };
    await store.db.insert(files).values({ ...file, type, content, createdAt: Date.now() });
    return file;
  },
});

/**
 * A file that is new to the flow `id`, or to a new flow, counts as missing if it is another mailbox's, just as if it
 * did not exist. `named` gives such files their names.
 */
export async function withOwnFiles(
  call: Call,
  definition: Flow,
  { id, named = [] }: { id?: string; named?: { id: string; name: string }[] } = {},
): Promise<Flow> {
  const wanted = new Set(attachmentsOf(definition).map((file) => file.id));
  if (id && wanted.size > 0)
    for (const file of attachmentsOf((await currentDraft(call.store, id)).definition)) wanted.delete(file.id);
  const missing = new Map<string, string>();
  for (const fileId of wanted)
    if (!(await mayAttach(call, fileId)))
      missing.set(fileId, named.find((file) => file.id === fileId)?.name ?? nameOfMissing(fileId));
  return missing.size > 0 ? withMissingFiles(definition, missing) : definition;
}

/** A file belongs to what attaches it. One that nothing attaches has just been uploaded. */
export async function mayAttach(call: Call, fileId: string): Promise<boolean> {
  const { db } = call.store;
  const [stored] = await db.select({ id: files.id }).from(files).where(eq(files.id, fileId));
  if (!stored || !call.actor.mailboxIds) return stored !== undefined;
  const mentions = (column: Column) => sql`${column} like ${`%${fileId}%`}`;
  const holders = new Set<string>();
  for (const table of [flowDrafts, flowVersions]) {
    const { flowId, definition } = table;
    for (const row of await db.select({ flowId, definition }).from(table).where(mentions(definition)))
      if (attachmentsOf(row.definition).some(({ id }) => id === fileId)) holders.add(row.flowId);
  }
  for (const flowId of holders) if (await readableFlow(call, flowId)) return true;
  const revised = db
    .select({ id: draftRevisions.draftId })
    .from(draftRevisions)
    .where(mentions(draftRevisions.attachments));
  const replying = await db
    .selectDistinct({ id: drafts.mailboxId })
    .from(drafts)
    .where(or(mentions(drafts.attachments), inArray(drafts.id, revised)));
  return holders.size + replying.length === 0 || replying.some((mailbox) => sees(call.actor, mailbox.id));
}
