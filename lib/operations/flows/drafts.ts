import { and, desc, eq } from "drizzle-orm";
import { z } from "zod";
import { authorOf } from "../../auth/actor.ts";
import { notFound, SortroomError } from "../../base/errors.ts";
import { flowVersions } from "../../db/schema/flows.ts";
import type { Store } from "../../db/store.ts";
import { checkFlow, requireValidFlow } from "../../flow/check.ts";
import { diffFlows } from "../../flow/diff.ts";
import { currentDraft, keepSuggestions, publishedDefinition, saveDraft } from "../../runs/flow-drafts.ts";
import * as versions from "../../runs/versions.ts";
import { defineOperation } from "../operation.ts";
import { draftDefinition, flowId, requireFlow, resourcesOf } from "./access.ts";

const number = z.coerce.number().int().min(1);

export const saveFlowDraft = defineOperation({
  summary:
    "Saves an edit of the draft revision `base`, merged with others' edits, and returns what is stored. Nothing runs on it until a person publishes.",
  scope: "design",
  agents: true,
  route: "PUT /flows/:id/draft",
  input: z.object({ ...flowId, base: number, definition: draftDefinition }),
  async run({ id, ...edit }, call) {
    const { store, actor } = call;
    await requireFlow(call, id, "change");
    const { flowId: _, ...saved } = await saveDraft(store, id, {
      ...edit,
      author: authorOf(actor),
      yielding: actor.kind === "agent",
    });
    const { problems } = checkFlow(saved.definition, await resourcesOf(store, saved.definition));
    return { id, ...saved, problems, published: false };
  },
});

export const publishFlow = defineOperation({
  summary:
    "Publishes exactly this revision of the draft. New mail runs on it; waiting runs finish on their own version.",
  scope: "publish",
  route: "POST /flows/:id/publish",
  input: z.object({ ...flowId, revision: number }),
  audit: (input) => input,
  run: ({ id, revision }, call) =>
    call.store.transaction(async () => {
      const { store, actor } = call;
      const { publishedVersionId, mailboxes } = await requireFlow(call, id, "change");
      const { definition } = await draftAsSeen(store, id, revision);
      const { warnings } = requireValidFlow(definition, await resourcesOf(store, definition));
      const [live] = await store.db
        .select()
        .from(flowVersions)
        .where(eq(flowVersions.id, publishedVersionId ?? ""));
      const unchanged = live && JSON.stringify(live.definition) === JSON.stringify(definition);
      const version = unchanged ? live : await versions.publishFlow(store, id, definition, authorOf(actor));
      return { id, version: version.number, revision, mailboxes: mailboxes.map(({ address }) => address), warnings };
    }, id),
});

export const discardFlowDraft = defineOperation({
  summary: "Puts the draft back to the published version, unless it has changed since `revision`.",
  scope: "design",
  input: z.object({ ...flowId, revision: number }),
  audit: (input) => input,
  run: ({ id, revision }, call) =>
    call.store.transaction(async () => {
      const { store, actor } = call;
      await requireFlow(call, id, "change");
      await draftAsSeen(store, id, revision);
      const definition = await publishedDefinition(store, id);
      if (!definition) throw notFound("flow version");
      const saved = await saveDraft(store, id, { base: revision, definition, author: authorOf(actor) });
      return { id, revision: saved.revision, definition: saved.definition };
    }, id),
});

export const keepFlowSuggestions = defineOperation({
  summary: "Marks assistants' changes to these steps as reviewed. They stay in the draft, and nothing is published.",
  scope: "design",
  input: z.object({ ...flowId, revision: number, steps: z.array(z.string()) }),
  run: ({ id, revision, steps }, call) =>
    call.store.transaction(async () => {
      await requireFlow(call, id, "change");
      await keepSuggestions(call.store, await draftAsSeen(call.store, id, revision), steps);
      return { id, revision };
    }, id),
});

export const listFlowVersions = defineOperation({
  summary: "Lists a flow's published versions, newest first. The first is the one that runs.",
  scope: "read",
  agents: true,
  route: "GET /flows/:id/versions",
  input: z.object(flowId),
  async run({ id }, call) {
    await requireFlow(call, id);
    const items = await call.store.db
      .select({
        id: flowVersions.id,
        number: flowVersions.number,
        author: flowVersions.author,
        createdAt: flowVersions.createdAt,
      })
      .from(flowVersions)
      .where(eq(flowVersions.flowId, id))
      .orderBy(desc(flowVersions.number));
    return { items, total: items.length, next: null };
  },
});

export const getFlowVersion = defineOperation({
  summary: "Returns one published version of a flow.",
  scope: "read",
  agents: true,
  route: "GET /flows/:id/versions/:number",
  input: z.object({ ...flowId, number }),
  async run({ id, number }, call) {
    await requireFlow(call, id);
    return versionOf(call.store, id, number);
  },
});

export const compareFlow = defineOperation({
  summary: "Says what differs between two versions; by default, between the published one and the draft.",
  scope: "read",
  agents: true,
  route: "GET /flows/:id/difference",
  input: z.object({ ...flowId, from: number.optional(), to: number.optional() }),
  async run({ id, from, to }, call) {
    const { store } = call;
    await requireFlow(call, id);
    const before = from ? (await versionOf(store, id, from)).definition : await publishedDefinition(store, id);
    const after = await (to ? versionOf(store, id, to) : currentDraft(store, id));
    return { changes: diffFlows(before, after.definition) };
  },
});

export const rollBackFlow = defineOperation({
  summary: "Publishes an earlier version again, as a new one. Unpublished edits stay in the draft.",
  scope: "publish",
  route: "POST /flows/:id/rollback",
  input: z.object({ ...flowId, number }),
  audit: (input) => input,
  async run({ id, number }, call) {
    const { store, actor } = call;
    await requireFlow(call, id, "change");
    const { definition } = await versionOf(store, id, number);
    const version = await versions.publishFlow(store, id, definition, authorOf(actor));
    const draft = await currentDraft(store, id);
    return { id, version: version.number, revision: draft.revision, definition: draft.definition };
  },
});

export async function versionOf(store: Store, id: string, number: number) {
  const [version] = await store.db
    .select()
    .from(flowVersions)
    .where(and(eq(flowVersions.flowId, id), eq(flowVersions.number, number)));
  if (!version) throw notFound("flow version");
  return version;
}

async function draftAsSeen(store: Store, id: string, revision: number) {
  const draft = await currentDraft(store, id);
  if (draft.revision === revision) return draft;
  throw new SortroomError("conflict", {
    code: "flow-draft-changed",
    message: `${draft.author.name} has changed the draft since you saw it.`,
    remedy: "Look at the changes, then try again.",
    values: { name: draft.author.name },
  });
}
