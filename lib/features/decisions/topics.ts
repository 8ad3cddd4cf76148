import type { Route } from "#engine/decision/decide.ts";
import { expanded } from "#engine/flow/calls.ts";
import type { Flow } from "#engine/flow/flow.ts";
import { stepOf } from "#engine/flow/flow.ts";
import { isHandOver } from "#engine/flow/hand-over.ts";
import { outlinesOf } from "#engine/flow/outline.ts";
import { wayToAgent } from "#engine/flow/take-over.ts";
import { topicOf } from "#features/reports/count-topics.ts";

export type Obstacle = "no-branch" | "no-agent" | "no-model";

/** What a flow does with one topic. */
export interface Setting {
  step: string;
  /** Null is "none of these". */
  category: string | null;
  description: string;
  /** For "none of these", which has no switch, where Otherwise leads. */
  route: Route;
  /** Why a route would not do what it says. */
  obstacles: Partial<Record<Route, Obstacle>>;
}

/** Each category of each Sort step, in the flow's order. */
export function settingsOf(drawn: Flow, hasModel: boolean): Setting[] {
  const flow = expanded(drawn);
  const steps = outlinesOf(flow);
  const way = wayToAgent(steps);
  return [...steps].flatMap(([step, { kind, settings, exits }]) => {
    const described = kind.categories?.(settings) ?? {};
    const agent = way.from.has(step) ? (hasModel ? undefined : "no-model") : "no-agent";
    return (kind.sorts ? exits : []).map(({ category = null, route, next }): Setting => {
      const target = steps.get(next ?? "")?.kind;
      const otherwise = !target || target.handsOver ? "person" : way.steps.has(next ?? "") ? "agent" : "workflow";
      return {
        step,
        category,
        description: category === null ? "" : (described[category]?.description ?? ""),
        route: route ?? otherwise,
        obstacles: { agent, workflow: !target || isHandOver(stepOf(flow, next ?? "")) ? "no-branch" : undefined },
      };
    });
  });
}

/** The keys under which a topic's mail is counted. Those of a renamed Sort step go to the one that has the category. */
export function keysFor({ step, category }: Setting, all: Setting[], flowId: string, counted: string[]): string[] {
  const isOnlyOne = all.filter((other) => other.category === category).length === 1;
  return counted.filter((key) => {
    const topic = topicOf(key);
    if (topic.flowId !== flowId || topic.category !== category) return false;
    return topic.step === step || (isOnlyOne && all.every((other) => other.step !== topic.step));
  });
}
