import { eq, sql } from "drizzle-orm";
import { type CompiledFlow, compileFlow } from "#engine/flow/compile.ts";
import { notFound } from "#platform/base/errors.ts";
import { prepared } from "#platform/db/query.ts";
import { perStore, type Store } from "#platform/db/store.ts";
import { flows, flowVersions } from "./schema.ts";

export interface Version {
  id: string;
  flowId: string;
  flow: CompiledFlow;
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
