import { z } from "zod";
import { type Call, type Download, defineOperation } from "#core/operations/operation.ts";
import { attachmentsOf, nameOfMissing } from "#engine/flow/attachments.ts";
import { checkFlow, requireOutline } from "#engine/flow/check.ts";
import { isUnpublished } from "#engine/flow/diff.ts";
import { flowFile } from "#engine/flow/flow.ts";
import { isUneditable } from "#engine/flow/problems.ts";
import { readFlowJson } from "#engine/flow/read-flow.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { wordsOf } from "#platform/base/text.ts";
import { createDraftFlow, currentDraft, liveVersion, saveDraft } from "../flow-drafts.ts";
import { flowId, requireFlow } from "./access.ts";
import { storable } from "./calls.ts";
import { resourcesOf } from "./resources.ts";
import { versionOf } from "./versions.ts";

export const importFlow = defineOperation({
  title: "Flow imported",
  summary:
    "Reads a flow file, in base64, into a new flow's draft, or into the draft of `id`. It publishes nothing, and says whether the file held unpublished edits and which attachments are not here.",
  scope: "design",
  route: "POST /flows/import",
  largeBody: true,
  input: z.object({ file: z.base64(), id: z.string().optional() }),
  audit: ({ id }) => ({ id }),
  async run({ file, id }, call) {
    const { store, actor, author } = call;
    if (id) await requireFlow(call, id, "change");
    const json = readFlowJson(Buffer.from(file, "base64"));
    const given = requireOutline(json);
    const { exported } = flowFile.parse(json);
    const definition = await storable(call, given, { id, named: exported?.attachments });
    const resources = await resourcesOf(call, definition, id);
    const { problems } = checkFlow(definition, resources);
    const fatal = problems.find(isUneditable);
    if (fatal) throw new SortroomError("invalid", fatal);
    const draft = id
      ? await saveDraft(store, id, { base: (await currentDraft(store, id)).revision, definition, author })
      : await createDraftFlow(store, definition, author, actor.mailboxIds);
    const missing = attachmentsOf(definition).filter((one) => !resources.files.some((stored) => stored.id === one.id));
    return {
      id: draft.flowId,
      revision: draft.revision,
      definition: draft.definition,
      problems,
      unpublished: exported?.unpublished === true,
      missingAttachments: missing.map((one) => ({ step: one.step, name: nameOfMissing(one.id) })),
    };
  },
});

const draftOrVersion = z.object({ ...flowId, number: z.coerce.number().int().optional() });

export const exportFlow = defineOperation({
  summary:
    "Downloads the draft, or the version `number`, as a flow file. It holds no secret, table or attachment. Its `exported` says if it has unpublished edits, and names the attachments.",
  scope: "read",
  route: "GET /flows/:id/export",
  input: draftOrVersion,
  async run(input, call): Promise<Download<"application/json">> {
    const { definition, unpublished, published, attachments } = await exportOf(input, call);
    const exported = { ...(unpublished && { unpublished }), ...(attachments.length > 0 && { attachments }) };
    const file = Object.keys(exported).length > 0 ? { exported, ...definition } : definition;
    const state = unpublished ? "unpublished" : `v${input.number || published}`;
    const name = `${wordsOf(definition.name).join("-") || "flow"}-${state}.json`;
    return { download: { name, type: "application/json", content: `${JSON.stringify(file, null, 2)}\n` } };
  },
});

export const describeFlowExport = defineOperation({
  summary: "Says whether an export would hold unpublished edits, and which attachments it would leave out.",
  scope: "read",
  input: draftOrVersion,
  async run(input, call) {
    const { definition: _, ...described } = await exportOf(input, call);
    return described;
  },
});

async function exportOf({ id, number }: z.output<typeof draftOrVersion>, call: Call) {
  const { store } = call;
  await requireFlow(call, id);
  const { definition } = await (number ? versionOf(store, id, number) : currentDraft(store, id));
  const live = await liveVersion(store, id);
  const { files } = await resourcesOf(call, definition, id);
  const nameOf = (fileId: string) => files.find((file) => file.id === fileId)?.name ?? nameOfMissing(fileId);
  return {
    definition,
    /** The number of the version that runs. */
    published: live?.number ?? null,
    unpublished: !number && isUnpublished(live?.definition, definition),
    attachments: attachmentsOf(definition).map((one) => ({ ...one, name: nameOf(one.id) })),
  };
}
