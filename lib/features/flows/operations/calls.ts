import { and, desc, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { type Call, defineOperation, wholeList } from "#core/operations/operation.ts";
import { flowVersions } from "#core/runs/schema.ts";
import { calledBy, flowsCalledIn } from "#engine/flow/calls.ts";
import type { Flow, FlowStep } from "#engine/flow/flow.ts";
import { asRecord } from "#engine/flow/settings.ts";
import { type CalledFlow, call as callKind, copyOf } from "#engine/steps/call.ts";
import { notFound } from "#platform/base/errors.ts";
import { same } from "#platform/base/json.ts";
import { createDraftFlow, currentDraft, publishedDefinition } from "../flow-drafts.ts";
import { publishFlow } from "../publish.ts";
import { flowDrafts } from "../schema.ts";
import { draftDefinition, flowId, readableFlow, requireFlow } from "./access.ts";
import { withOwnFiles } from "./attachments.ts";

export const createCalledFlow = defineOperation({
  title: "Flow created for others to call",
  summary:
    "Makes a flow of `definition` for the flow `id` to call, and returns its version 1 as a call's `flow`. It belongs to the same mailboxes, and handles no mail until a caller is published.",
  scope: "design",
  route: "POST /flows/:id/called",
  largeBody: true,
  input: z.object({ ...flowId, definition: draftDefinition }),
  audit: ({ id, definition: { name } }) => ({ id, name }),
  run: ({ id, definition }, call) =>
    call.store.transaction(async () => {
      const { store, author } = call;
      const { mailboxes, homeMailboxIds, shared } = await requireFlow(call, id, "change");
      const home = shared || mailboxes.length === 0 ? homeMailboxIds : mailboxes.map((mailbox) => mailbox.id);
      const own = await storable(call, definition, { id });
      const created = await createDraftFlow(store, own, author, home);
      const { number } = await publishFlow(store, created.flowId, own, author);
      return copyOf(created.flowId, number, own);
    }),
});

export const listFlowCallers = defineOperation({
  summary: "Lists the flows whose draft or published version calls this one, with the oldest version that each calls.",
  scope: "read",
  assistants: true,
  route: "GET /flows/:id/callers",
  input: z.object(flowId),
  async run({ id }, call) {
    await requireFlow(call, id);
    return wholeList(await callersOf(call, id));
  },
});

/** Only those that the actor may read. The others hold their copies whatever becomes of this flow. */
export async function callersOf(call: Call, id: string) {
  const { store } = call;
  const mentioning = new Set<string>();
  for (const table of [flowDrafts, flowVersions]) {
    const mentions = sql`${table.definition} like ${`%${id}%`}`;
    for (const row of await store.db.selectDistinct({ id: table.flowId }).from(table).where(mentions))
      mentioning.add(row.id);
  }
  const callers = [];
  for (const caller of [...mentioning].sort()) {
    if (caller === id || !(await readableFlow(call, caller))) continue;
    const { definition } = await currentDraft(store, caller);
    const copies = (await stepsOf(call, caller)).map(calledBy);
    const versions = copies.flatMap((copy) => (copy?.id === id ? (copy.version ?? []) : []));
    if (versions.length > 0) callers.push({ id: caller, name: definition.name, version: Math.min(...versions) });
  }
  return callers;
}

async function stepsOf({ store }: Call, id: string): Promise<FlowStep[]> {
  const both = [(await currentDraft(store, id)).definition, await publishedDefinition(store, id)];
  return both.flatMap((flow) => Object.values(flow?.steps ?? {}));
}

/** A definition as the caller may store it, in the flow `id` or in a new one. */
export async function storable(call: Call, definition: Flow, place: Parameters<typeof withOwnFiles>[2] = {}) {
  return withOwnFiles(call, await withTrueCalls(call, definition, place.id), place);
}

/**
 * A new call names a stored version only if it holds just that, and the actor may read it. Any other is a mere copy,
 * whether or not such a flow exists. One that holds nothing yet is filled in.
 */
async function withTrueCalls(call: Call, definition: Flow, id: string | undefined): Promise<Flow> {
  const calls = Object.entries(definition.steps).filter(([, { kind }]) => kind === callKind.kind);
  if (calls.length === 0) return definition;
  const known = id ? (await stepsOf(call, id)).flatMap((step) => flowsCalledIn({ steps: { step } })) : [];
  const steps = { ...definition.steps };
  for (const [name, step] of calls) {
    const { id: calledId, version, ...held } = asRecord(step.flow);
    if (typeof calledId !== "string" || known.some((copy) => same(copy, step.flow))) continue;
    const stored = await readableCopy(call, calledId, version);
    if (held.steps === undefined && !stored) throw notFound("flow version");
    steps[name] = { ...step, flow: held.steps === undefined || same(stored, step.flow) ? stored : held };
  }
  return { ...definition, steps };
}

/** With no number, the newest. */
async function readableCopy(call: Call, id: string, number: unknown): Promise<CalledFlow | undefined> {
  const wanted = z.int32().optional().safeParse(number);
  if (!wanted.success || !(await readableFlow(call, id))) return undefined;
  const [version] = await call.store.db
    .select()
    .from(flowVersions)
    .where(
      and(eq(flowVersions.flowId, id), wanted.data === undefined ? undefined : eq(flowVersions.number, wanted.data)),
    )
    .orderBy(desc(flowVersions.number))
    .limit(1);
  return version && copyOf(id, version.number, version.definition);
}
