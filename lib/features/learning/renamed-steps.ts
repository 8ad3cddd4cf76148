import { and, eq, notInArray } from "drizzle-orm";
import type { Flow } from "#engine/flow/flow.ts";
import { stepOf } from "#engine/flow/flow.ts";
import { sorts } from "#engine/steps/kinds.ts";
import type { Store } from "#platform/db/store.ts";
import { EXAMPLES_TOPIC } from "./examples.ts";
import { keywordChecks, learnedExamples } from "./schema.ts";

/**
 * Examples are stored under their step's name, so a sorting step that is published under a new one takes them along.
 * It is known by its categories: it keeps more than half of those of a step that is gone.
 */
export async function carryLearningOver(store: Store, flowId: string, earlier: Flow, published: Flow): Promise<void> {
  const added = sortersOnlyIn(published, earlier);
  for (const [from, categories] of sortersOnlyIn(earlier, published)) {
    const kept = (name: string) => categories.intersection(added.get(name) ?? new Set()).size;
    const [to] = [...added.keys()].sort((a, b) => kept(b) - kept(a));
    if (to === undefined || kept(to) <= categories.size / 2) continue;
    added.delete(to);
    for (const table of [learnedExamples, keywordChecks]) {
      const ofStep = (step: string) => and(eq(table.flowId, flowId), eq(table.step, step));
      const known = store.db.select({ messageId: table.messageId }).from(table).where(ofStep(to));
      await store.db
        .update(table)
        .set({ step: to })
        .where(and(ofStep(from), notInArray(table.messageId, known)));
    }
    await store.publish(EXAMPLES_TOPIC);
  }
}

function sortersOnlyIn(flow: Flow, other: Flow): Map<string, Set<string>> {
  const sorters = Object.entries(flow.steps).filter(([name, step]) => sorts(step) && !stepOf(other, name));
  return new Map(sorters.map(([name, { categories }]) => [name, new Set(Object.keys(categories ?? {}))]));
}
