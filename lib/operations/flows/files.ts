import { z } from "zod";
import { authorOf } from "../../auth/actor.ts";
import { SortroomError } from "../../base/errors.ts";
import { newId } from "../../base/id.ts";
import { oneLine, wordsOf } from "../../base/text.ts";
import { files } from "../../db/schema/system.ts";
import { checkFlow, requireOutline } from "../../flow/check.ts";
import { flowSchema } from "../../flow/json-schema.ts";
import { isUneditable } from "../../flow/problems.ts";
import { readFlowJson } from "../../flow/read-flow.ts";
import { createDraftFlow, currentDraft, saveDraft } from "../../runs/flow-drafts.ts";
import { type Download, defineOperation } from "../operation.ts";
import { readUpload } from "../upload.ts";
import { flowId, requireFlow, resourcesOf } from "./access.ts";
import { versionOf } from "./drafts.ts";

const MAX_ATTACHMENT_BYTES = 10 * 1024 * 1024;

export const importFlow = defineOperation({
  summary: "Reads a flow file, in base64, into a new flow's draft, or into the draft of `id`. It publishes nothing.",
  scope: "design",
  route: "POST /flows/import",
  input: z.object({ file: z.base64(), id: z.string().optional() }),
  audit: ({ id }) => ({ id }),
  async run({ file, id }, call) {
    const { store } = call;
    const author = authorOf(call.actor);
    const definition = requireOutline(readFlowJson(Buffer.from(file, "base64")));
    const { problems } = checkFlow(definition, await resourcesOf(store, definition));
    const fatal = problems.find(isUneditable);
    if (fatal) throw new SortroomError("invalid", fatal);
    if (id) await requireFlow(call, id, "change");
    const draft = id
      ? await saveDraft(store, id, { base: (await currentDraft(store, id)).revision, definition, author })
      : await createDraftFlow(store, definition, author);
    return { id: draft.flowId, revision: draft.revision, definition: draft.definition, problems };
  },
});

export const exportFlow = defineOperation({
  summary: "Downloads the draft, or the version `number`, as a flow file. It holds no secret, table or attachment.",
  scope: "read",
  route: "GET /flows/:id/export",
  input: z.object({ ...flowId, number: z.coerce.number().int().optional() }),
  async run({ id, number }, call): Promise<Download> {
    await requireFlow(call, id);
    const { definition } = await (number ? versionOf(call.store, id, number) : currentDraft(call.store, id));
    const name = `${wordsOf(definition.name).join("-") || "flow"}.json`;
    return { download: { name, type: "application/json", content: `${JSON.stringify(definition, null, 2)}\n` } };
  },
});

export const getFlowSchema = defineOperation({
  summary: "Returns the JSON Schema of a flow file.",
  scope: "read",
  agents: true,
  route: "GET /flows/schema",
  input: z.object({}),
  run: async () => flowSchema(),
});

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
