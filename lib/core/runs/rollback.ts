import { and, eq, inArray } from "drizzle-orm";
import { ruleOutUndo } from "#core/conversations/undo.ts";
import { holdDrafts } from "#core/outbox/claim.ts";
import { drafts, IS_WAITING } from "#core/outbox/schema.ts";
import { diffFlows } from "#engine/flow/diff.ts";
import type { Flow } from "#engine/flow/flow.ts";
import { ROLLED_BACK } from "#engine/flow/holds.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { flowVersions, runs } from "./schema.ts";

/**
 * Publishing what was published before is a rollback, however it is asked for. Nothing that the versions in between
 * have proposed, or still will, leaves until a person looks again. Returns how many drafts that holds.
 */
export async function holdRolledBack(store: Store, flowId: string, publishing: Flow): Promise<number> {
  const versions = await store.db
    .select({ id: flowVersions.id, definition: flowVersions.definition })
    .from(flowVersions)
    .where(eq(flowVersions.flowId, flowId))
    .orderBy(flowVersions.number);
  const target = versions.findLastIndex(({ definition }) =>
    diffFlows(definition, publishing).every(({ type }) => type === "name"),
  );
  const left = target < 0 ? [] : versions.slice(target + 1).map(({ id }) => id);
  if (left.length === 0) return 0;
  const ofThose = and(eq(runs.flowId, flowId), among(runs.flowVersionId, left));
  let held = 0;
  const served = await store.db
    .selectDistinct({ id: runs.mailboxId })
    .from(runs)
    .where(ofThose)
    .orderBy(runs.mailboxId);
  for (const { id: mailboxId } of served) {
    await store.transaction(async () => {
      const here = and(ofThose, eq(runs.mailboxId, mailboxId));
      await ruleOutUndo(store, store.db.select({ id: runs.conversationId }).from(runs).where(here));
      const live = inArray(runs.status, ["working", "waiting", "asking"]);
      await store.db.update(runs).set({ rolledBack: true }).where(and(here, live));

      const found = await store.db
        .select({ id: drafts.id })
        .from(drafts)
        .innerJoin(runs, eq(runs.id, drafts.runId))
        .where(and(here, IS_WAITING));
      await holdDrafts(store, mailboxId, new Map(found.map(({ id }) => [id, ROLLED_BACK])));
      held += found.length;
    }, mailboxId);
  }
  return held;
}
