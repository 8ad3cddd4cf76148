import { eq, max, sql } from "drizzle-orm";
import { notFound } from "../base/errors.ts";
import { newId } from "../base/id.ts";
import { prepared } from "../db/query.ts";
import { flows, flowVersions } from "../db/schema/flows.ts";
import type { Author } from "../db/schema/system.ts";
import { perStore, type Store } from "../db/store.ts";
import { requireValidFlow } from "../flow/check.ts";
import { type CompiledFlow, compileFlow } from "../flow/compile.ts";
import type { Flow } from "../flow/flow.ts";
import { carryDraftOver, publishedDefinition } from "./flow-drafts.ts";
import { carryLearningOver } from "./renamed-steps.ts";
import { holdRolledBack } from "./rollback.ts";

export interface Version {
  id: string;
  flowId: string;
  flow: CompiledFlow;
}

/** Creates a flow and publishes it as version 1. Returns the flow's id. */
export function createFlow(store: Store, definition: Flow, author: Author): Promise<string> {
  return store.transaction(async () => {
    const id = newId();
    await store.db.insert(flows).values({ id, name: definition.name, createdAt: Date.now() });
    await publishFlow(store, id, definition, author);
    return id;
  });
}

/** `held` counts the drafts that wait again because this is a rollback. */
export function publishFlow(
  store: Store,
  flowId: string,
  definition: Flow,
  author: Author,
): Promise<{ id: string; number: number; held: number }> {
  requireValidFlow(definition);
  return store.transaction(async () => {
    const [last] = await store.db
      .select({ number: max(flowVersions.number) })
      .from(flowVersions)
      .where(eq(flowVersions.flowId, flowId));
    const version = { id: newId(), number: (last?.number ?? 0) + 1 };
    const earlier = await publishedDefinition(store, flowId);
    const held = await holdRolledBack(store, flowId, definition);
    await store.db.insert(flowVersions).values({ ...version, flowId, definition, author, createdAt: Date.now() });
    await store.db
      .update(flows)
      .set({ name: definition.name, publishedVersionId: version.id })
      .where(eq(flows.id, flowId));
    await carryDraftOver(store, flowId, earlier, definition, author);
    if (earlier) await carryLearningOver(store, flowId, earlier, definition);
    await store.publish("flows", flowId);
    return { ...version, held };
  }, flowId);
}

const published = prepared((db) =>
  db
    .select({ id: flows.publishedVersionId })
    .from(flows)
    .where(eq(flows.id, sql.placeholder("flowId"))),
);

export async function publishedVersion(store: Store, flowId: string | null): Promise<Version | undefined> {
  const [version] = flowId ? await published(store, { flowId }) : [];
  return version?.id ? compiledVersion(store, version.id) : undefined;
}

const compiled = perStore(() => new Map<string, Version>());
const MOST_COMPILED = 200;

/** Versions never change, so each is compiled once. */
export async function compiledVersion(store: Store, id: string): Promise<Version> {
  const cache = compiled(store);
  const known = cache.get(id);
  if (known) return known;
  const [row] = await store.db.select().from(flowVersions).where(eq(flowVersions.id, id));
  if (!row) throw notFound("flow version");
  const version = { id, flowId: row.flowId, flow: compileFlow(row.definition) };
  if (cache.size >= MOST_COMPILED) cache.clear();
  cache.set(id, version);
  return version;
}
