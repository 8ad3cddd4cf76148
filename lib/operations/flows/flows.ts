import { and, count, desc, eq, gte, max, notInArray } from "drizzle-orm";
import { z } from "zod";
import { allServers } from "../../agent/servers/servers.ts";
import { authorOf } from "../../auth/actor.ts";
import { notFound, SortroomError } from "../../base/errors.ts";
import { DAY } from "../../base/time.ts";
import { assistantSaves } from "../../db/schema/assistants.ts";
import { evalCases, evalResults, evalRuns } from "../../db/schema/evals.ts";
import { flowDrafts, flows, flowVersions, replays } from "../../db/schema/flows.ts";
import { mailboxes } from "../../db/schema/mailboxes.ts";
import { runs } from "../../db/schema/runs.ts";
import { checkFlow } from "../../flow/check.ts";
import { diffFlows } from "../../flow/diff.ts";
import { FLOW_FORMAT, type Flow } from "../../flow/flow.ts";
import { createDraftFlow, currentDraft } from "../../runs/flow-drafts.ts";
import { STARTERS, starterFlow } from "../../runs/starters.ts";
import { defineOperation, visibleTo } from "../operation.ts";
import { draftDefinition, flowId, maySee, requireFlow, resourcesOf } from "./access.ts";

const MOST_COUNTED_RUNS = 10_000;

export const listFlows = defineOperation({
  summary: "Lists the flows, each with its published version and whether its draft differs from that.",
  scope: "read",
  agents: true,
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
    const items = rows.flatMap(({ draft, published, ...flow }) => {
      const all = users.filter((mailbox) => mailbox.flowId === flow.id);
      const visible = all.filter((mailbox) => maySee(actor, mailbox)).map(({ id, address }) => ({ id, address }));
      if (all.length > 0 && visible.length === 0) return [];
      const unpublished = !published || diffFlows(published, draft).length > 0;
      return { ...flow, name: draft.name, steps: Object.keys(draft.steps).length, unpublished, mailboxes: visible };
    });
    return { items, total: items.length, next: null };
  },
});

export const getFlow = defineOperation({
  summary: "Returns a flow's draft with its revision and problems, and the version that is published.",
  scope: "read",
  agents: true,
  route: "GET /flows/:id",
  input: z.object(flowId),
  async run({ id }, call) {
    const { store } = call;
    const flow = await requireFlow(call, id);
    const { revision, definition, author, savedAt, editors } = await currentDraft(store, id);
    const [published] = await store.db
      .select()
      .from(flowVersions)
      .where(eq(flowVersions.id, flow.publishedVersionId ?? ""));
    return {
      id,
      name: definition.name,
      revision,
      definition,
      author,
      savedAt,
      editors,
      problems: checkFlow(definition, await resourcesOf(store, definition)).problems,
      published: published ?? null,
      unpublished: !published || diffFlows(published.definition, definition).length > 0,
      mailboxes: flow.mailboxes.map((mailbox) => ({ id: mailbox.id, address: mailbox.address })),
    };
  },
});

export const flowResources = defineOperation({
  summary:
    "Tells what flows can use: whether a model is set, the tables with their columns, and the names of secrets and tools.",
  scope: "read",
  agents: true,
  input: z.object({ id: z.string().optional() }),
  async run({ id }, call) {
    if (id) await requireFlow(call, id);
    const toolServers = (await allServers(call.store)).map(({ name, tools }) => ({
      name,
      tools: tools.filter(({ policy }) => !policy.disabled).map((tool) => tool.name),
    }));
    const flow = id ? (await currentDraft(call.store, id)).definition : undefined;
    return { ...(await resourcesOf(call.store, flow)), toolServers };
  },
});

export const listStarters = defineOperation({
  summary: "Lists the starter flows that ship with Sortroom.",
  scope: "read",
  input: z.object({}),
  run: async () => ({ items: starters() }),
});

export const createFlow = defineOperation({
  summary:
    "Creates a flow as a draft: empty, from a starter, or from a definition. It handles no mail until published.",
  scope: "design",
  route: "POST /flows",
  input: z.object({
    name: z.string().trim().min(1).max(200).optional(),
    starter: z.string().optional(),
    definition: draftDefinition.optional(),
  }),
  audit: ({ name, starter }) => ({ name, starter }),
  async run({ name, starter, definition }, { store, actor }) {
    const empty: Flow = { format: FLOW_FORMAT, name: "New flow", start: "", steps: {} };
    const source = starter ? starters().find(({ id }) => id === starter)?.definition : (definition ?? empty);
    if (!source) throw notFound("starter flow");
    const draft = await createDraftFlow(store, { ...source, name: name ?? source.name }, authorOf(actor));
    return { id: draft.flowId, name: draft.definition.name, revision: draft.revision, published: false };
  },
});

export const deleteFlow = defineOperation({
  summary: "Deletes a flow that no mailbox uses, with its saved cases. Runs keep the versions that they ran on.",
  scope: "publish",
  route: "DELETE /flows/:id",
  input: z.object(flowId),
  audit: ({ id }) => ({ id }),
  run: ({ id }, call) =>
    call.store.transaction(async () => {
      const { db } = call.store;
      const [user] = (await requireFlow(call, id, "change")).mailboxes;
      if (user) {
        throw new SortroomError("conflict", {
          code: "flow-in-use",
          message: `The mailbox ${user.address} uses this flow.`,
          remedy: "Give that mailbox another flow first.",
          values: { address: user.address },
        });
      }
      const used = db.selectDistinct({ id: runs.flowVersionId }).from(runs).where(eq(runs.flowId, id));
      await db.delete(flowVersions).where(and(eq(flowVersions.flowId, id), notInArray(flowVersions.id, used)));
      for (const table of [flowDrafts, assistantSaves, replays, evalResults, evalRuns, evalCases])
        await db.delete(table).where(eq(table.flowId, id));
      await db.delete(flows).where(eq(flows.id, id));
      await call.store.publish("flows", id);
      return { deleted: true };
    }, id),
});

export const flowTraffic = defineOperation({
  summary: "Counts the runs that passed each step and connection, among the latest 10,000 of the given days.",
  scope: "read",
  agents: true,
  input: z.object({ ...flowId, days: z.coerce.number().int().min(1).max(3650).default(30) }),
  async run({ id, days }, call) {
    const { db } = call.store;
    await requireFlow(call, id);
    const latest = db
      .select({ path: runs.path })
      .from(runs)
      .where(
        and(eq(runs.flowId, id), gte(runs.createdAt, Date.now() - days * DAY), visibleTo(call.actor, runs.mailboxId)),
      )
      .orderBy(desc(runs.createdAt))
      .limit(MOST_COUNTED_RUNS)
      .as("latest");
    const steps = new Map<string, number>();
    const links = new Map<string, { from: string; to: string; runs: number }>();
    let total = 0;
    for (const row of await db.select({ path: latest.path, runs: count() }).from(latest).groupBy(latest.path)) {
      const path: string[] = JSON.parse(row.path);
      total += row.runs;
      for (const step of new Set(path)) steps.set(step, (steps.get(step) ?? 0) + row.runs);
      for (const [at, to] of path.slice(1).entries()) {
        const from = path[at] ?? "";
        const key = JSON.stringify([from, to]);
        links.set(key, { from, to, runs: (links.get(key)?.runs ?? 0) + row.runs });
      }
    }
    return { days, total, steps: Object.fromEntries(steps), links: [...links.values()] };
  },
});

function starters() {
  return STARTERS.flatMap((starter) =>
    (["en", "cs"] as const).map((language) => {
      const definition = starterFlow(starter, language);
      return { id: `${starter}.${language}`, starter, language, name: definition.name, definition };
    }),
  );
}
