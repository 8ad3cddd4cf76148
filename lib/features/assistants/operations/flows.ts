import { and, countDistinct, desc, eq, isNull } from "drizzle-orm";
import { z } from "zod";
import { type Call, defineOperation } from "#core/operations/operation.ts";
import { flows } from "#core/runs/schema.ts";
import { checkFlow } from "#engine/flow/check.ts";
import { EMPTY_FLOW, type Flow, flowOutline, stepOf } from "#engine/flow/flow.ts";
import type { Conflict } from "#engine/flow/merge.ts";
import { isUneditable, withPath } from "#engine/flow/problems.ts";
import { createDraftFlow, currentDraft, draftAt, publishedDefinition, saveDraft } from "#features/flows/flow-drafts.ts";
import { draftDefinition, requireFlow } from "#features/flows/operations/access.ts";
import { storable } from "#features/flows/operations/calls.ts";
import { standingOf } from "#features/flows/operations/concise.ts";
import { getFlow } from "#features/flows/operations/flows.ts";
import { flowDrafts } from "#features/flows/schema.ts";
import { SortroomError } from "#platform/base/errors.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { assistantSaves } from "../schema.ts";
import { saveOnce } from "./once.ts";
import { assistantError } from "./problems.ts";

const MOST_NEW_FLOWS = 20;

const { name, start, steps } = flowOutline.shape;
const change = z.object({
  name: name.optional(),
  start: start.optional(),
  steps: z
    .record(steps.keyType, steps.valueType.nullable())
    .default({})
    .describe("Whole steps by name; null removes one"),
});
type Change = z.output<typeof change>;

export const proposeFlowChange = defineOperation({
  summary:
    "Changes steps in a flow's draft at the revision that you read, or with no flow starts a new one. Confirms the stored draft and its problems; never publishes, nor replaces a person's edit.",
  scope: "design",
  assistants: true,
  largeBody: true,
  input: change.extend({ id: z.string().optional(), revision: z.int().default(0) }),
  async run(input, call) {
    const { id, revision, ...wanted } = input;
    if (id) await requireFlow(call, id, "change");
    const { flowId, conflicts } = await saveOnce(call, input, id ?? "new-flows", () =>
      id ? edit(id, revision, wanted, call) : create(wanted, call),
    );
    return { ...(await getFlow.run({ id: flowId ?? "" }, call)), conflicts: conflicts ?? [] };
  },
  tool: {
    name: "save_flow_draft",
    arguments: { flow: "id", revision: "revision", steps: "steps", start: "start", name: "name" },
    answer(saved, { steps }, { url }) {
      const { definition, revision, conflicts, unpublished } = saved;
      const standing = unpublished
        ? "It is not published: no mail runs on it until a person reviews and publishes it."
        : "It is the same as the published version.";
      return {
        outcome: `Saved as draft revision ${revision}${conflicts.length > 0 ? ", but see notApplied" : ""}. ${standing}`,
        notApplied: conflicts.length > 0 ? conflicts.map(explained) : undefined,
        ...standingOf(saved, url),
        name: definition.name,
        start: definition.start,
        steps: Object.fromEntries(Object.keys(steps).map((name) => [name, stepOf(definition, name) ?? null])),
      };
    },
  },
});

function explained(conflict: Conflict): string {
  if (conflict.type === "step")
    return `"${conflict.step}" keeps somebody's unpublished edit. Yours is beside it, as "${conflict.copy}".`;
  if (conflict.type === "kept") return `"${conflict.step}" stays, because somebody has changed or connected it.`;
  return `The flow's ${conflict.type} keeps somebody's unpublished edit.`;
}

async function create(wanted: Change, call: Call) {
  const { store, actor, author } = call;
  const [waiting] = await store.db
    .select({ total: countDistinct(flows.id) })
    .from(assistantSaves)
    .innerJoin(flows, eq(flows.id, assistantSaves.flowId))
    .where(and(eq(assistantSaves.authorId, actor.id), isNull(flows.publishedVersionId)));
  if ((waiting?.total ?? 0) >= MOST_NEW_FLOWS) throw assistantError("too-many-flows");
  const definition = await changed(call, EMPTY_FLOW, wanted);
  // Saved in two moves, so that each step is marked for review with its author.
  const { flowId, revision } = await createDraftFlow(
    store,
    { ...EMPTY_FLOW, name: definition.name },
    author,
    actor.mailboxIds,
  );
  await saveDraft(store, flowId, { base: revision, definition, author });
  return { flowId };
}

async function edit(flowId: string, base: number, wanted: Change, call: Call) {
  const { store, author } = call;
  const read = await draftAt(store, flowId, base);
  if (!read) throw assistantError("flow-revision");
  const definition = await changed(call, read.definition, wanted, flowId);
  const current = await currentDraft(store, flowId);
  const removedByPerson = ([name, authors]: [string, Author[]]) =>
    !stepOf(current.definition, name) && Object.hasOwn(wanted.steps, name) && authors.at(-1)?.kind !== "assistant";
  if (Object.entries(current.editors).some(removedByPerson)) throw assistantError("person-removed");
  const kept: Conflict[] = [];
  for (const type of ["name", "start"] as const) {
    if (definition[type] === read.definition[type] || !(await setByPerson(store, flowId, type))) continue;
    kept.push({ type, value: definition[type] });
    definition[type] = read.definition[type];
  }
  const { conflicts } = await saveDraft(store, flowId, { base, definition, author, yielding: true });
  return { flowId, conflicts: [...kept, ...conflicts] };
}

async function changed(call: Call, before: Flow, wanted: Change, id?: string): Promise<Flow> {
  const { name = before.name, start = before.start || (Object.keys(wanted.steps)[0] ?? "") } = wanted;
  const steps = Object.entries({ ...before.steps, ...wanted.steps }).filter(([, step]) => step !== null);
  const { data: given } = draftDefinition.safeParse({ ...before, name, start, steps: Object.fromEntries(steps) });
  if (!given) throw assistantError("flow-too-large");
  const flow = await storable(call, given, { id });
  const fault = checkFlow(flow).problems.find(
    (problem) => isUneditable(problem) && (!problem.step || Object.hasOwn(wanted.steps, problem.step)),
  );
  if (fault) throw new SortroomError("invalid", withPath(fault));
  return flow;
}

/** Whether the draft's name or first step is a person's choice that is not published yet. */
async function setByPerson(store: Store, flowId: string, part: "name" | "start"): Promise<boolean> {
  const history = await store.db
    .select({ definition: flowDrafts.definition, author: flowDrafts.author })
    .from(flowDrafts)
    .where(eq(flowDrafts.flowId, flowId))
    .orderBy(desc(flowDrafts.revision));
  const value = history[0]?.definition[part];
  if (!value || value === (await publishedDefinition(store, flowId))?.[part]) return false;
  return history.find((_, at) => history[at + 1]?.definition[part] !== value)?.author.kind !== "assistant";
}
