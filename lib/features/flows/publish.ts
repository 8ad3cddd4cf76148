import { eq, max } from "drizzle-orm";
import { holdRolledBack } from "#core/runs/rollback.ts";
import { flows, flowVersions } from "#core/runs/schema.ts";
import { expanded } from "#engine/flow/calls.ts";
import { requireValidFlow } from "#engine/flow/check.ts";
import type { Flow } from "#engine/flow/flow.ts";
import { carryLearningOver } from "#features/learning/renamed-steps.ts";
import { newId } from "#platform/base/id.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { carryDraftOver, publishedDefinition } from "./flow-drafts.ts";

/** Creates a flow and publishes it as version 1. Returns the flow's id. */
export function createFlow(store: Store, definition: Flow, author: Author): Promise<string> {
  return store.transaction(async () => {
    const id = newId();
    await store.db.insert(flows).values({ id, name: definition.name, createdAt: Date.now() });
    await publishFlow(store, id, definition, author);
    return id;
  });
}

/**
 * `held` counts the drafts that wait again because this is a rollback. A change that is `forward` is none, even if it
 * ends at an earlier version's text.
 */
export function publishFlow(
  store: Store,
  flowId: string,
  definition: Flow,
  author: Author,
  { forward = false } = {},
): Promise<{ id: string; number: number; held: number }> {
  requireValidFlow(definition);
  return store.transaction(async () => {
    const [last] = await store.db
      .select({ number: max(flowVersions.number) })
      .from(flowVersions)
      .where(eq(flowVersions.flowId, flowId));
    const version = { id: newId(), number: (last?.number ?? 0) + 1 };
    const earlier = await publishedDefinition(store, flowId);
    const held = forward ? 0 : await holdRolledBack(store, flowId, definition);
    await store.db.insert(flowVersions).values({ ...version, flowId, definition, author, createdAt: Date.now() });
    await store.db
      .update(flows)
      .set({ name: definition.name, publishedVersionId: version.id })
      .where(eq(flows.id, flowId));
    await carryDraftOver(store, flowId, earlier, definition, author);
    if (earlier) await carryLearningOver(store, flowId, expanded(earlier), expanded(definition));
    await store.publish("flows", flowId);
    return { ...version, held };
  }, flowId);
}
