import { initialTransition } from "xstate";
import type { Problem } from "#platform/base/errors.ts";
import type { CheckedStep } from "./check.ts";
import { STILL_UNANSWERED, TEMPLATE_REPEATED } from "./holds.ts";
import { LONGEST_TRACE, type RunEvent, run } from "./machine-setup.ts";
import { highestRung, type RunContext, stateKey } from "./run-state.ts";

export type RunMachine = ReturnType<typeof createRunMachine>;

/** A flow's run: a state for each step, and two ways to end. It is only ever moved by pure transitions. */
export function createRunMachine(start: string, steps: Map<string, CheckedStep>) {
  // Targets go by number, because XState gives meaning to dots and hashes in them.
  const ids = new Map([...steps.keys()].map((name, position) => [name, `step${position}`]));
  const machine = run.createMachine({
    id: "run",
    context: { variables: {}, trace: [] },
    initial: stateKey(start),
    states: {
      ...Object.fromEntries([...steps].map(([name, step]) => [stateKey(name), stepState(name, step, ids)])),
      closing: {
        id: "closing",
        always: [
          { guard: "leavesMailUnanswered", target: "person", actions: because(STILL_UNANSWERED) },
          { target: "done", actions: "settleWithoutReply" },
        ],
      },
      done: { id: "done", type: "final" },
      person: { id: "person", type: "final", entry: { type: "handOver", params: ({ context }) => context.problem } },
    },
  });
  // For each event, `transition` works out the initial snapshot anew and drops it, which takes a third of its time.
  const [initial] = initialTransition(machine);
  machine.getInitialSnapshot = () => initial;
  return machine;
}

function stepState(step: string, { kind, exits }: CheckedStep, ids: Map<string, string>) {
  const own = (phase: string) => `#${ids.get(step)}.${phase}`;
  const record = { type: "record", params: { step, kind: kind.kind } } as const;
  const finish = [record, changeMailbox] as const;
  const proposal = ({ context, event }: { context: RunContext; event: RunEvent & { type: "proposed" } }) => ({
    ...event.propose,
    automatic: event.propose.automatic && !context.askFirst,
    step,
    rung: highestRung(context.trace),
  });
  const propose = [...finish, { type: "propose", params: proposal }] as const;
  const onwards = exits.flatMap(({ outcome, next }) =>
    next === undefined ? [] : { guard: took(outcome), target: `#${ids.get(next)}.running` },
  );
  const deadEnds = exits.filter(({ next }) => next === undefined);

  return run.createStateConfig({
    id: ids.get(step),
    initial: "running",
    states: {
      running: { tags: "quick", always: { guard: "ranTooLong", target: "#person", actions: because(RAN_TOO_LONG) } },
      working: {
        entry: "schedule",
        on: {
          failed: [
            { guard: "hasAttemptsLeft", target: "working", reenter: true, actions: "countFailure" },
            { target: "#person", actions: record },
          ],
        },
      },
      asking: { on: { decided: { target: "working", actions: because(undefined) } } },
      waiting: {
        entry: "schedule",
        on: { timer: { actions: "endWait" }, answered: { actions: "endWait" } },
      },
      delivering: { on: { delivered: onwards } },
    },
    on: {
      finished: [
        ...onwards.map((exit) => ({ ...exit, actions: finish })),
        { guard: "isUnsortedRobot", target: "#closing", actions: finish },
        ...deadEnds.map(({ outcome, unconnected }) => ({
          guard: took(outcome),
          target: unconnected ? "#person" : "#closing",
          actions: [...finish, because(unconnected)],
        })),
      ],
      proposed: [
        { guard: "hasNobodyToAnswer", target: "#person", actions: [record, because(NOBODY_TO_ANSWER)] },
        { guard: "repeatsTemplate", target: "#person", actions: [...finish, because(TEMPLATE_REPEATED)] },
        ...onwards.map(({ guard }) => ({ guard, target: own("delivering"), actions: propose })),
        { guard: "isReply", target: "#done", actions: propose },
        { target: "#closing", actions: propose },
      ],
      deferred: { target: own("working"), actions: record },
      asked: { target: own("asking"), actions: record },
      paused: { target: own("waiting"), actions: record },
      ended: { target: "#closing", actions: record },
      handedOver: [
        ...(kind.handsOver
          ? ([{ guard: "isUnansweredRobot", target: "#closing", actions: [record, because(undefined)] }] as const)
          : []),
        { target: "#person", actions: record },
      ],
    },
  });
}

const took = (outcome: string) => ({ type: "took", params: outcome }) as const;
const because = (problem: Problem | undefined) => ({ type: "setProblem", params: problem }) as const;
const changeMailbox = run.enqueueActions(({ event, enqueue }) => {
  if ("action" in event && event.action) enqueue({ type: "changeMailbox", params: event.action });
});

const RAN_TOO_LONG: Problem = {
  code: "ran-too-long",
  message: `The run passed ${LONGEST_TRACE} steps without ending.`,
  remedy: "Settle this mail yourself, and look for a cycle in the flow.",
};
const NOBODY_TO_ANSWER: Problem = {
  code: "nobody-to-answer",
  message: "The mail names no address to reply to.",
  remedy: "Look for one in its text, or close it.",
};
