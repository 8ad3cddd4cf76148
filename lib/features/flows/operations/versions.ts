import { and, desc, eq } from "drizzle-orm";
import { z } from "zod";
import { cursor } from "#core/operations/concise.ts";
import { defineOperation, wholeList } from "#core/operations/operation.ts";
import { flowVersions } from "#core/runs/schema.ts";
import { diffFlows } from "#engine/flow/diff.ts";
import { notFound } from "#platform/base/errors.ts";
import { columns } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { currentDraft, publishedDefinition } from "../flow-drafts.ts";
import { flowId, number, requireFlow } from "./access.ts";
import { pageOfSteps } from "./concise.ts";

export const listFlowVersions = defineOperation({
  summary: "Lists a flow's published versions, newest first. The first is the one that runs.",
  scope: "read",
  assistants: true,
  route: "GET /flows/:id/versions",
  input: z.object(flowId),
  async run({ id }, call) {
    await requireFlow(call, id);
    const items = await call.store.db
      .select(columns(flowVersions, "id", "number", "author", "createdAt"))
      .from(flowVersions)
      .where(eq(flowVersions.flowId, id))
      .orderBy(desc(flowVersions.number));
    return wholeList(items);
  },
});

export const getFlowVersion = defineOperation({
  summary: "Returns one published version of a flow.",
  scope: "read",
  assistants: true,
  route: "GET /flows/:id/versions/:number",
  input: z.object({ ...flowId, number }),
  async run({ id, number }, call) {
    await requireFlow(call, id);
    return versionOf(call.store, id, number);
  },
  tool: {
    name: "read_flow",
    arguments: { flow: "id", version: "number", cursor },
    answer: ({ definition }, { flow, version, cursor }) => ({ flow, version, ...pageOfSteps(definition, cursor) }),
  },
});

export const compareFlow = defineOperation({
  summary: "Says what differs between two versions; by default, between the published one and the draft.",
  scope: "read",
  assistants: true,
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

export async function versionOf(store: Store, id: string, number: number) {
  const [version] = await store.db
    .select()
    .from(flowVersions)
    .where(and(eq(flowVersions.flowId, id), eq(flowVersions.number, number)));
  if (!version) throw notFound("flow version");
  return version;
}
