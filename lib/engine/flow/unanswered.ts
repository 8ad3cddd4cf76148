import type { Exit } from "#engine/steps/step.ts";
import { joined, type Phrase, phrase } from "#platform/base/phrase.ts";
import type { CheckedStep, StepExit } from "./check.ts";
import { reachableFrom } from "./graph.ts";
import { type FlowProblem, flowProblem } from "./problems.ts";

type Steps = Map<string, CheckedStep>;

export interface Departure {
  step: string;
  exit: StepExit;
}

/** A stretch of the flow that a person's mail follows to its end, and on which nothing answers it. */
export interface OpenPath {
  /** The branch that it begins with. With none, it begins at the flow's start. */
  from?: Departure;
  through: string[];
  end: Departure;
}

const LONGEST_PATH = 400;

export function unansweredProblems(start: string, drawn: Steps): FlowProblem[] {
  const steps = asSwitched(drawn);
  const unanswered = unansweredExits(start, steps, ({ newMail }) => newMail === true);
  return openPaths(start, steps, unanswered).map((open) => {
    const way = inWords(open);
    return {
      ...flowProblem("ends-unanswered", open.end.step, { way: way.en }),
      phrases: { way },
      path: open.end.exit.path,
    };
  });
}

/** The owner has given its category to the agent or to people, so no person's mail takes it. */
export const isSwitchedOff = ({ route }: Exit) => route === "agent" || route === "person";

/** The flow as a person's mail finds it, where a switched-off exit leads nowhere. */
export function asSwitched(steps: Steps): Steps {
  const switched = (exit: StepExit) => (isSwitchedOff(exit) ? { ...exit, next: undefined, onlyAutomated: true } : exit);
  return new Map([...steps].map(([name, step]) => [name, { ...step, exits: step.exits.map(switched) }]));
}

/** The exits by which a person's mail can leave unanswered. At one that `reopens` it, earlier replies do not count. */
export function unansweredExits(start: string, steps: Steps, reopens: (exit: Exit) => boolean): Departure[] {
  if (goesBackAtEnds(start, steps)) return [];
  const departuresOf = (step: string) =>
    (steps.get(step)?.exits ?? []).flatMap((exit) => (exit.onlyAutomated ? [] : { step, exit }));
  const reached = [...reachableFrom(start, steps)];
  const reopened = reached.flatMap(departuresOf).filter(({ exit }) => reopens(exit));
  const waiting = new Set([start, ...reopened.map(({ exit }) => exit.next)].filter((name) => passes(name, steps)));
  for (const name of waiting)
    for (const { exit } of departuresOf(name)) if (passes(exit.next, steps)) waiting.add(exit.next);
  return reached.flatMap(departuresOf).filter(({ step, exit }) => waiting.has(step) || reopens(exit));
}

/** Such a flow leaves nothing unanswered, since the reply may well come in its caller. */
export function goesBackAtEnds(start: string, steps: Steps): boolean {
  return steps.get(start)?.kind.border === "in" && ![...steps.values()].some(({ kind }) => kind.border === "out");
}

/** One for each branch, so that two that meet before their end are both named. */
export function openPaths(start: string, steps: Steps, unanswered: Departure[]): OpenPath[] {
  if (goesBackAtEnds(start, steps)) return [];
  const isFork = (name: string) => steps.get(name)?.exits.length !== 1;
  return [undefined, ...unanswered.filter(({ step }) => isFork(step))].flatMap((from) => {
    const through = new Set<string>();
    let end = from;
    for (let step = from ? from.exit.next : start; step !== undefined; step = end.exit.next) {
      const [exit] = steps.get(step)?.exits ?? [];
      if (!exit || isFork(step) || !passes(step, steps) || through.has(step)) return [];
      through.add(step);
      end = { step, exit };
    }
    return end && !end.exit.unconnected ? { from, through: [...through], end } : [];
  });
}

/** Whether mail goes through the step without getting a reply. */
function passes(step: string | undefined, steps: Steps): step is string {
  return step !== undefined && !steps.get(step)?.kind.answers;
}

function inWords({ from, through }: OpenPath): Phrase {
  const branch = from ? [phrase('"{step}" ({exit})', { step: from.step, exit: from.exit.label ?? "" })] : [];
  return joined([...branch, ...through.map((step) => phrase('"{step}"', { step }))], " → ", LONGEST_PATH);
}
