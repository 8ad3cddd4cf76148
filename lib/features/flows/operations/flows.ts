import { and, eq, max, notInArray } from "drizzle-orm";
import { z } from "zod";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { sees } from "#core/operations/actor.ts";
import { cursor, pageOfItems } from "#core/operations/concise.ts";
import { defineOperation, wholeList } from "#core/operations/operation.ts";
import { onOlderVersions } from "#core/runs/older-versions.ts";
import { flows, flowVersions, runs } from "#core/runs/schema.ts";
import { checkFlow } from "#engine/flow/check.ts";
import { isUnpublished } from "#engine/flow/diff.ts";
import { EMPTY_FLOW } from "#engine/flow/flow.ts";
import { conflict, notFound } from "#platform/base/errors.ts";
import { LOCALES } from "#platform/base/languages.ts";
import { createDraftFlow, currentDraft, liveVersion } from "../flow-drafts.ts";
import { flowDrafts } from "../schema.ts";
import { STARTERS, starterFlow } from "../starters.ts";
import { draftDefinition, flowId, requireFlow, rightsTo } from "./access.ts";
import { callersOf, storable } from "./calls.ts";
import { pageOfSteps, standingOf } from "./concise.ts";
import { resourcesOf } from "./resources.ts";

export const listFlows = defineOperation({
  summary: "Lists the flows, and whether each draft differs from the published version, which alone runs.",
  scope: "read",
  assistants: true,
  route: "GET /flows",
  input: z.object({}),
  async run(_input, { store, actor }) {
    const { db } = store;
    const newest = db
      .select({ flowId: flowDrafts.flowId, top: max(flowDrafts.revision).as("top") })
      .from(flowDrafts)
      .groupBy(flowDrafts.flowId)
      .as("newest");
    const rows = await db
      .select({
        id: flows.id,
        shared: flows.shared,
        homeMailboxIds: flows.homeMailboxIds,
        draft: flowDrafts.definition,
        savedAt: flowDrafts.savedAt,
        author: flowDrafts.author,
        version: flowVersions.number,
        published: flowVersions.definition,
      })
      .from(flows)
      .innerJoin(newest, eq(newest.flowId, flows.id))
      .innerJoin(flowDrafts, and(eq(flowDrafts.flowId, flows.id), eq(flowDrafts.revision, newest.top)))
      .leftJoin(flowVersions, eq(flowVersions.id, flows.publishedVersionId))
      .orderBy(flows.id);
    const users = await db
      .select({ id: mailboxes.id, address: mailboxes.address, flowId: mailboxes.flowId })
      .from(mailboxes);
    const listed = rows.flatMap(({ draft, published, homeMailboxIds, ...flow }) => {
      const all = users.filter((mailbox) => mailbox.flowId === flow.id);
      const { readable, changeable } = rightsTo(actor, { ...flow, homeMailboxIds }, all);
      if (!readable) return [];
      return {
        ...flow,
        changeable,
        name: draft.name,
        steps: Object.keys(draft.steps).length,
        unpublished: isUnpublished(published, draft),
        mailboxes: all.filter((mailbox) => sees(actor, mailbox.id)).map(({ id, address }) => ({ id, address })),
      };
    });
    const items = await Promise.all(
      listed.map(async (flow) => ({ ...flow, older: await onOlderVersions(store, flow.id, actor.mailboxIds) })),
    );
    return wholeList(items);
  },
  tool: {
    name: "read_flow",
    arguments: { cursor },
    answer({ items }, { cursor }) {
      const flows = items.map(({ id, name, version, unpublished, mailboxes }) => ({
        ...{ flow: id, name, publishedVersion: version, draftDiffers: unpublished },
        mailboxes: mailboxes.map(({ address }) => address),
      }));
      return pageOfItems(flows, cursor);
    },
  },
});

export const getFlow = defineOperation({
  summary: "Returns a flow's draft with its revision and problems.",
  scope: "read",
  assistants: true,
  route: "GET /flows/:id",
  input: z.object(flowId),
  async run({ id }, call) {
    const { store } = call;
    const flow = await requireFlow(call, id);
    const { revision, definition, author, savedAt, editors } = await currentDraft(store, id);
    const published = await liveVersion(store, id);
    return {
      id,
      name: definition.name,
      revision,
      definition,
      author,
      savedAt,
      editors,
      problems: checkFlow(definition, await resourcesOf(call, definition, id)).problems,
      published: published ?? null,
      unpublished: isUnpublished(published?.definition, definition),
      shared: flow.shared,
      changeable: flow.changeable,
      mailboxes: flow.mailboxes.map((mailbox) => ({ id: mailbox.id, address: mailbox.address })),
    };
  },
  tool: {
    name: "read_flow",
    arguments: { flow: "id", cursor },
    answer: (draft, { cursor }, { url }) => ({ ...standingOf(draft, url), ...pageOfSteps(draft.definition, cursor) }),
  },
});

export const flowResources = defineOperation({
  summary:
    "Tells what flows can use: whether a model is set, the tables with their columns, the names of secrets and tools, and the flows to call.",
  scope: "read",
  assistants: true,
  input: z.object({ id: z.string().optional() }),
  async run({ id }, call) {
    if (id) await requireFlow(call, id);
    const flow = id ? (await currentDraft(call.store, id)).definition : undefined;
    return resourcesOf(call, flow, id);
  },
});

export const listStarters = defineOperation({
  summary: "Lists the starter flows that ship with Sortroom.",
  scope: "read",
  input: z.object({}),
  run: async () => ({ items: starters() }),
});

export const createFlow = defineOperation({
  title: "Flow created",
  summary:
    "Creates a flow as a draft: empty, from a starter, or from a definition. It handles no mail until published.",
  scope: "design",
  route: "POST /flows",
  largeBody: true,
  input: z.object({
    name: z.string().trim().min(1).max(200).optional(),
    starter: z.string().optional(),
    definition: draftDefinition.optional(),
  }),
  audit: ({ name, starter }) => ({ name, starter }),
  async run({ name, starter, definition }, call) {
    const { store, actor, author } = call;

    const source = starter ? starters().find(({ id }) => id === starter)?.definition : (definition ?? EMPTY_FLOW);
    if (!source) throw notFound("starter flow");
    const own = await storable(call, { ...source, name: name ?? source.name });
    const draft = await createDraftFlow(store, own, author, actor.mailboxIds);
    return { id: draft.flowId, name: draft.definition.name, revision: draft.revision, published: false };
  },
});

export const shareFlow = defineOperation({
  title: "Flow sharing changed",
  summary: "Lets the people of every mailbox read, copy and use a flow, or ends that. Mailboxes that use it keep it.",
  scope: "publish",
  route: "PUT /flows/:id/shared",
  input: z.object({ ...flowId, shared: z.boolean() }),
  audit: (input) => input,
  run: ({ id, shared }, call) =>
    call.store.transaction(async () => {
      const flow = await requireFlow(call, id, "change");
      const users = flow.mailboxes.map((mailbox) => mailbox.id);
      const homeMailboxIds = flow.shared || users.length === 0 ? flow.homeMailboxIds : users;
      await call.store.db.update(flows).set({ shared, homeMailboxIds }).where(eq(flows.id, id));
      await call.store.publish("flows", id);
      return { id, shared };
    }, id),
});

export const deleteFlow = defineOperation({
  title: "Flow deleted",
  summary:
    "Deletes a flow that no mailbox uses and no flow calls, with its saved cases. Runs keep the versions that they ran on.",
  scope: "publish",
  route: "DELETE /flows/:id",
  input: z.object(flowId),
  run: ({ id }, call) =>
    call.store.transaction(async () => {
      const { db } = call.store;
      const { name, mailboxes: users } = await requireFlow(call, id, "change");
      const [user] = users;
      if (user) {
        throw conflict(
          "flow-in-use",
          `The mailbox ${user.address} uses this flow.`,
          "Give that mailbox another flow first.",
          { values: { address: user.address } },
        );
      }
      const callers = (await callersOf(call, id)).map(({ name }) => `"${name}"`).join(", ");
      if (callers) {
        throw conflict(
          "flow-is-called",
          `This flow is called by ${callers}.`,
          "First remove those calls or put their steps in their place, and publish that.",
          { values: { callers } },
        );
      }
      const used = db.selectDistinct({ id: runs.flowVersionId }).from(runs).where(eq(runs.flowId, id));
      await db.delete(flowVersions).where(and(eq(flowVersions.flowId, id), notInArray(flowVersions.id, used)));
      await db.delete(flows).where(eq(flows.id, id));
      await call.store.publish("flows", id);
      return { deleted: true, name };
    }, id),
  audit: ({ id }, { name }) => ({ id, name }),
});

function starters() {
  return STARTERS.flatMap((starter) =>
    LOCALES.map((language) => {
      const definition = starterFlow(starter, language);
      return { id: `${starter}.${language}`, starter, language, name: definition.name, definition };
    }),
  );
}
