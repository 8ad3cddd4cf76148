import { desc, eq } from "drizzle-orm";
import { flowVersions } from "#core/runs/schema.ts";
import { compiledVersion } from "#core/runs/versions.ts";
import { categoriesOf } from "#engine/flow/anonymous.ts";
import type { CompiledFlow } from "#engine/flow/compile.ts";
import type { Store } from "#platform/db/store.ts";

const MOST_VERSIONS = 50;

/** Returns how to find, in `flow`, each of these categories that was only renamed since some published version. */
export async function presentNames<Name extends string | null | undefined>(
  store: Store,
  { flowId, flow }: { flowId: string; flow: CompiledFlow },
  names: Name[],
): Promise<(name: Name) => Name | string> {
  const present = categoriesIn(flow);
  const missing = new Set<unknown>(names.filter((name) => name && !present.some((one) => one.name === name)));
  const renamed = new Map<unknown, string | undefined>();
  for (const { id } of missing.size > 0 ? await newestVersions(store, flowId) : []) {
    const earlier = categoriesIn((await compiledVersion(store, id)).flow);
    const added = present.filter(({ name }) => !earlier.some((one) => one.name === name));
    for (const { name, meaning } of earlier)
      if (missing.delete(name)) renamed.set(name, added.find((one) => one.meaning === meaning)?.name);
    if (missing.size === 0) break;
  }
  return (name) => renamed.get(name) ?? name;
}

const categoriesIn = ({ steps }: CompiledFlow) => [...steps.values()].flatMap((step) => categoriesOf(step));

function newestVersions(store: Store, flowId: string) {
  return store.db
    .select({ id: flowVersions.id })
    .from(flowVersions)
    .where(eq(flowVersions.flowId, flowId))
    .orderBy(desc(flowVersions.number))
    .limit(MOST_VERSIONS);
}
