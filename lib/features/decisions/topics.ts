import type { Route } from "#engine/decision/decide.ts";
import { expanded } from "#engine/flow/calls.ts";
import type { CheckedStep, StepExit } from "#engine/flow/check.ts";
import type { Flow } from "#engine/flow/flow.ts";
import { stepsFrom } from "#engine/flow/graph.ts";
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
  /** Who answers. For "none of these", which has no switch, where Otherwise leads. */
  route: Route;
  /** Who answers while its branch runs, since a branch may only pass its mail on. */
  byBranch: Route;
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
    return (kind.sorts ? exits : []).map(({ category = null, route, next }): Setting => {
      const target = steps.get(next ?? "")?.kind;
      const otherwise = !target || target.handsOver ? "person" : way.steps.has(next ?? "") ? "agent" : "workflow";
      const byBranch = answererFrom(next, steps);
      const reachesAgent = way.from.has(step) || byBranch === "agent";
      return {
        step,
        category,
        description: category === null ? "" : (described[category]?.description ?? ""),
        route: route === "workflow" ? byBranch : (route ?? otherwise),
        byBranch,
        obstacles: {
          agent: reachesAgent ? (hasModel ? undefined : "no-model") : "no-agent",
          workflow: !target || byBranch !== "workflow" ? "no-branch" : undefined,
        },
      };
    });
  });
}

/** It is the workflow if any mail can get its reply there, or end with none. */
function answererFrom(start: string | undefined, steps: Map<string, CheckedStep>): Route {
  const reached = [...stepsFrom([start], steps, (exit, { kind }) => !kind.takesOver && !isSwitched(exit)).values()];
  const settles = ({ kind, exits }: CheckedStep) =>
    !kind.takesOver &&
    (kind.answers || kind.closes || exits.some((exit) => !(exit.next || exit.unconnected || isSwitched(exit))));
  if (reached.length === 0 || reached.some(settles)) return "workflow";
  const toAgent = ({ kind, exits }: CheckedStep) => kind.takesOver || exits.some(({ route }) => route === "agent");
  return reached.some(toAgent) ? "agent" : "person";
}

const isSwitched = ({ route = "workflow" }: StepExit) => route !== "workflow";

/** The keys under which a topic's mail is counted. Those of a renamed Sort step go to the one that has the category. */
export function keysFor({ step, category }: Setting, all: Setting[], flowId: string, counted: string[]): string[] {
  const isOnlyOne = all.filter((other) => other.category === category).length === 1;
  return counted.filter((key) => {
    const topic = topicOf(key);
    if (topic.flowId !== flowId || topic.category !== category) return false;
    return topic.step === step || (isOnlyOne && all.every((other) => other.step !== topic.step));
  });
}
