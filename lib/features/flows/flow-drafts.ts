import { and, desc, eq, lte } from "drizzle-orm";
import { flows, flowVersions } from "#core/runs/schema.ts";
import { type Flow, NAME_AND_START, stepOf } from "#engine/flow/flow.ts";
import { keepHandOver } from "#engine/flow/hand-over.ts";
import { type Conflict, mergeFlows } from "#engine/flow/merge.ts";
import { rebaseDraft } from "#engine/flow/rebase.ts";
import { notFound } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { identical, same } from "#platform/base/json.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { type FlowDraft, flowDrafts } from "./schema.ts";

const KEPT_REVISIONS = 200;

export type SavedDraft = FlowDraft & { conflicts: Conflict[] };

/** A flow that has a draft and no version yet. Until a mailbox uses it, it belongs to `homeMailboxIds`. */
export function createDraftFlow(
  store: Store,
  definition: Flow,
  author: Author,
  homeMailboxIds: string[] | null = null,
): Promise<FlowDraft> {
  return store.transaction(async () => {
    const flowId = newId();
    await store.db.insert(flows).values({ id: flowId, name: definition.name, homeMailboxIds, createdAt: Date.now() });
    const suggested = author.kind === "assistant" ? Object.keys(definition.steps) : [];
    const editors = Object.fromEntries(suggested.map((name) => [name, [author]]));
    return append(store, { flowId, revision: 1, definition, author, editors });
  });
}

export async function currentDraft(store: Store, flowId: string): Promise<FlowDraft> {
  const draft = await latest(store, flowId);
  if (!draft) throw notFound("flow");
  return draft;
}

/**
 * Saves an edit of the revision `base`, merged with whatever was saved since. With `yielding`, as for an assistant,
 * it changes nothing that a person has edited and not yet published: its own version is put beside that.
 */
export function saveDraft(
  store: Store,
  flowId: string,
  { base, definition, author, yielding }: { base: number; definition: Flow; author: Author; yielding?: boolean },
): Promise<SavedDraft> {
  return store.transaction(async () => {
    const current = await currentDraft(store, flowId);
    const published = await publishedDefinition(store, flowId);
    // With no common ground left, every difference counts as new on both sides, and all is kept.
    const ground = (await draftAt(store, flowId, base))?.definition ?? { ...current.definition, steps: {} };
    // A person's editor has done this already, before their eyes.
    const edited = author.kind === "assistant" ? keepHandOver(ground, definition) : definition;
    let { flow, conflicts } = mergeFlows(ground, edited, current.definition, author.name);
    if (yielding) {
      const yielded = mergeFlows(withoutPeoplesEdits(current, published), flow, current.definition, author.name);
      [flow, conflicts] = [yielded.flow, [...conflicts, ...yielded.conflicts]];
    }
    return { ...(await replace(store, current, flow, author, published)), conflicts };
  }, flowId);
}

/** Keeps unpublished edits on top of a version that arrives by another way: a rollback, or a file. */
export async function carryDraftOver(
  store: Store,
  flowId: string,
  earlier: Flow | undefined,
  published: Flow,
  author: Author,
) {
  const current = await latest(store, flowId);
  if (!current) return void (await append(store, { flowId, revision: 1, definition: published, author, editors: {} }));
  const flow =
    earlier && !same(current.definition, published) ? rebaseDraft(current.definition, earlier, published) : published;
  const editors = editorsOf(flow, published, (name) => current.editors[name] ?? [current.author]);
  if (!same(flow, current.definition))
    return void (await append(store, { flowId, revision: current.revision + 1, definition: flow, author, editors }));
  await store.db.update(flowDrafts).set({ editors }).where(isRevision(flowId, current.revision));
}

/** Records that a person has reviewed what assistants did to these steps, and keeps it. */
export async function keepSuggestions(store: Store, { flowId, revision, editors }: FlowDraft, steps: string[]) {
  const reviewed = Object.entries(editors).map(([name, all]) => {
    const marked = all.map((one) => (one.kind === "assistant" && steps.includes(name) ? { ...one, kept: true } : one));
    return [name, marked.filter((one, at) => at === marked.findLastIndex((other) => same(one, other)))];
  });
  await store.db
    .update(flowDrafts)
    .set({ editors: Object.fromEntries(reviewed) })
    .where(isRevision(flowId, revision));
  await store.publish("flows", flowId);
}

/** Whether the draft would treat mail otherwise than this definition. Its name plays no part. */
export async function draftDiffersFrom(store: Store, flowId: string, definition: Flow): Promise<boolean> {
  const { start, steps } = (await currentDraft(store, flowId)).definition;
  return start !== definition.start || !same(steps, definition.steps);
}

export async function liveVersion(store: Store, flowId: string) {
  const [row] = await store.db
    .select({ version: flowVersions })
    .from(flows)
    .innerJoin(flowVersions, eq(flowVersions.id, flows.publishedVersionId))
    .where(eq(flows.id, flowId));
  return row?.version;
}

export async function publishedDefinition(store: Store, flowId: string): Promise<Flow | undefined> {
  return (await liveVersion(store, flowId))?.definition;
}

const isRevision = (flowId: string, revision: number) =>
  and(eq(flowDrafts.flowId, flowId), eq(flowDrafts.revision, revision));

export async function draftAt(store: Store, flowId: string, revision: number): Promise<FlowDraft | undefined> {
  return (await store.db.select().from(flowDrafts).where(isRevision(flowId, revision)))[0];
}

async function latest(store: Store, flowId: string): Promise<FlowDraft | undefined> {
  const query = store.db.select().from(flowDrafts).where(eq(flowDrafts.flowId, flowId));
  return (await query.orderBy(desc(flowDrafts.revision)).limit(1))[0];
}

async function replace(store: Store, current: FlowDraft, definition: Flow, author: Author, published?: Flow) {
  if (identical(definition, current.definition)) return current;
  const { flowId, revision } = current;
  const editors = editorsOf(definition, published, (name) => {
    const earlier = Object.hasOwn(current.editors, name) ? (current.editors[name] ?? []) : [];
    const changed = !same(partOf(current.definition, name), partOf(definition, name));
    return changed ? [...earlier.filter((one) => !same(one, author)), author] : earlier;
  });
  if (!published) await store.db.update(flows).set({ name: definition.name }).where(eq(flows.id, flowId));
  await store.db
    .delete(flowDrafts)
    .where(and(eq(flowDrafts.flowId, flowId), lte(flowDrafts.revision, revision - KEPT_REVISIONS)));
  return append(store, { flowId, revision: revision + 1, definition, author, editors });
}

async function append(store: Store, given: Omit<FlowDraft, "savedAt">): Promise<FlowDraft> {
  const draft = { ...given, savedAt: Date.now() };
  await store.db.insert(flowDrafts).values(draft);
  await store.publish("flows", draft.flowId);
  return draft;
}

function editorsOf(draft: Flow, published: Flow | undefined, editorsOfStep: (name: string) => Author[]) {
  const names = [...Object.keys({ ...published?.steps, ...draft.steps }), NAME_AND_START];
  const differing = names.filter((name) => !same(partOf(draft, name), partOf(published, name)));
  return Object.fromEntries(
    differing.map((name) => [name, editorsOfStep(name)] as const).filter(([, all]) => all.length > 0),
  );
}

function partOf(flow: Flow | undefined, name: string) {
  return name === NAME_AND_START ? [flow?.name, flow?.start] : stepOf(flow, name);
}

/** Merged on this ground, people's edits count as changes that came in between, and so they win. */
function withoutPeoplesEdits({ definition, editors }: FlowDraft, published: Flow | undefined): Flow {
  const steps = { ...definition.steps };
  for (const [name, authors] of Object.entries(editors)) {
    const step = stepOf(definition, name);
    if (step && authors.some(({ kind }) => kind !== "assistant")) steps[name] = stepOf(published, name) ?? { kind: "" };
  }
  return { ...definition, name: published?.name ?? definition.name, steps };
}
