import { same } from "#platform/base/json.ts";
import type { Flow } from "./flow.ts";
import { stepOf } from "./flow.ts";
import { reachableFrom } from "./graph.ts";
import { mergeFlows } from "./merge.ts";
import { outlinesOf } from "./outline.ts";

/**
 * A draft's unpublished edits of `earlier`, on top of `published`. Nobody is there to settle a clash, so the edit wins.
 * Where that would cut a step off, the edits cannot do without `earlier`, and the draft stays as it is.
 */
export function rebaseDraft(draft: Flow, earlier: Flow, published: Flow): Flow {
  const merged = mergeFlows(earlier, published, draft, "published");
  const copies = merged.conflicts.flatMap((conflict) => (conflict.type === "step" ? conflict.copy : []));
  const looseBefore = [...looseSteps(draft), ...looseSteps(published)];
  const cutOff = looseSteps(merged.flow).filter((name) => !looseBefore.includes(name) && !copies.includes(name));
  const isEdited = (name: string) => stepOf(draft, name) && !same(stepOf(draft, name), stepOf(earlier, name));
  if (cutOff.some(isEdited)) return draft;
  const kept = Object.entries(merged.flow.steps).filter(([name]) => !copies.includes(name) && !cutOff.includes(name));
  return { ...merged.flow, steps: Object.fromEntries(kept) };
}

function looseSteps(flow: Flow): string[] {
  const reached = reachableFrom(flow.start, outlinesOf(flow));
  return Object.keys(flow.steps).filter((name) => !reached.has(name));
}
