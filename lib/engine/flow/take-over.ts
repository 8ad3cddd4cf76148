import type { Proposal } from "#engine/steps/step.ts";
import type { CheckedStep } from "./check.ts";
import { decisionIn } from "./decision.ts";
import { lastCategory, type RunContext, type RunState } from "./run-state.ts";
import { type Request, requestsOf, roundOf, type Task, WHOLE_MAIL } from "./tasks.ts";

type Steps = Map<string, CheckedStep>;

/** Where a flow's mail goes when its branches are not enough. */
export interface WayToAgent {
  /** The agents, and the steps that can lead to one without sending anything or waiting. */
  steps: Set<string>;
  /** By Sort step: where its Otherwise sets out on that way. */
  from: Map<string, string>;
  agents: string[];
}

const HARMLESS = [undefined, "label", "move", "mark-read", "tag", "assign"];

/** Going by Otherwise, and not straight to the agent, keeps the owner's conditions in force. */
export function wayToAgent(steps: Steps): WayToAgent {
  const agents = [...steps].flatMap(([name, { kind }]) => (kind.takesOver ? name : []));
  const passable = [...steps].filter(
    ([, { kind, settings }]) => !kind.sorts && !kind.waits && HARMLESS.includes(kind.effect?.(settings).kind),
  );
  const way = new Set(agents);
  for (const reached of way)
    for (const [name, { exits }] of passable) if (exits.some(({ next }) => next === reached)) way.add(name);
  // A flow that is still being checked can have a cycle.
  const pastSorting = (first: string): string | undefined => {
    const chain = new Set<string | undefined>([first]);
    for (const name of chain) {
      const step = steps.get(name ?? "");
      if (!step?.kind.sorts) return name;
      chain.add(step.exits.find(({ category }) => category === null)?.next);
    }
  };
  const from = new Map<string, string>();
  for (const [name, { kind }] of steps) {
    const start = kind.sorts ? pastSorting(name) : undefined;
    if (start !== undefined && way.has(start)) from.set(name, start);
  }
  return { steps: way, from, agents };
}

/** Adds the task of getting the mail to the agent. Where there is none to reach, that task has ended already. */
export function withTakeOver(context: RunContext, way: WayToAgent, hasAgent: boolean): Task[] {
  const round = roundOf(context);
  const open = requestsOf(context).flatMap(({ ending, sort }) =>
    ending?.status === "open" ? { ...ending, sort } : [],
  );
  const drawn = open.find(({ agent }) => agent)?.agent;
  const sorts = [...open, ...round].flatMap((task) => ("sort" in task ? (way.from.get(task.sort ?? "") ?? []) : []));
  // A person's wish goes past the conditions on the way.
  const found = context.agentWanted ? (way.agents.find((agent) => agent === sorts[0]) ?? way.agents[0]) : sorts[0];
  const start = drawn ?? (hasAgent ? found : undefined);
  const since = context.trace.length;
  const task = { role: "take-over", id: `${WHOLE_MAIL}${since}.`, since, round: round[0]?.round ?? since } as const;
  const absent = { status: "open", gap: "for-people", at: since } as const;
  return (context.tasks ?? []).toSpliced(round.length, 0, start ? { ...task, start } : { ...task, ending: absent });
}

/**
 * The run with its mail given to the agent. No step is done again: the agent gets what the branches found and wrote.
 * `unsent` is the reply that waits, if one does. With none, the branches' texts have gone out or were turned down.
 * Once a reply has gone, `replied`, the agent gets only what that left open.
 */
export function givenToAgent(state: RunState, unsent: Proposal | undefined, replied = false): RunState {
  const { trace } = state;
  const at = trace.length;
  const category = lastCategory(trace);
  const known = requestsOf(state);
  const statuses = decisionIn(state)?.requests.map(({ status }) => status) ?? [];
  const someOpen = statuses.includes("open");
  const whole: Request = { role: "request", id: "", since: 0, round: 0, category };
  // Only a Sort step takes up what an earlier mail left open.
  const carried = (state.owed ?? []).map((asked, place): Request => ({ ...whole, id: `owed${place}.`, ...asked }));
  const tasks = (known.length > 0 ? known : [whole, ...carried]).map((request, place): Request => {
    const { ending } = request;
    const status = statuses[place];
    if (ending?.status === "answered" && ending.sent) return request;
    if (someOpen && replied && status === "answered")
      return { ...request, ending: { status, sent: true, step: trace.at(-1)?.step ?? "", at: request.since } };
    if (someOpen && status === "settled")
      return { ...request, settled: undefined, ending: { status: "closed", at: request.since } };
    if (ending?.status === "open") return { ...request, settled: undefined };
    if (ending?.status === "answered" && unsent)
      return { ...request, ending: { ...ending, text: ending.text ?? unsent } };
    const needless = known.length > 1 && ending?.status === "closed";
    return needless ? request : { ...request, settled: undefined, ending: { status: "open", gap: "for-agent", at } };
  });
  return { value: "deciding", variables: {}, trace, tasks, agentWanted: true, owed: state.owed, seenTo: state.seenTo };
}
