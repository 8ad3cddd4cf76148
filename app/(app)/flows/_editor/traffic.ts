import { expansionOf } from "#engine/flow/calls.ts";
import type { Flow } from "#engine/flow/flow.ts";
import type { OutputOf } from "@/app/_client/index.ts";
import type { Marks } from "../_canvas/diagram.ts";
import { exitsOf, stepNamed } from "../_graph/exits.ts";

/** Runs record the steps that they passed, so an exit has a count only if it alone leads to its step. */
export function trafficOf(
  { total, steps, links }: OutputOf<"flowTraffic">,
  published: Flow | undefined,
): Marks["traffic"] {
  if (total === 0 || !published) return undefined;
  const passed = new Map(Object.entries(steps));
  const { flow, starts } = expansionOf(published);
  return (name, outcome) => {
    if (outcome === undefined) return passed.get(starts.get(name) ?? name) ?? (stepNamed(published, name) && 0);
    const step = stepNamed(flow, name);
    const exits = exitsOf(step);
    const next = exits.find((exit) => exit.outcome === outcome)?.next;
    if (next === undefined || exits.filter((exit) => exit.next === next).length > 1) return undefined;
    return links.find(({ from, to }) => from === name && to === next)?.runs ?? 0;
  };
}
