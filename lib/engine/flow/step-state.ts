import { and, or } from "xstate";
import { markedFor } from "#engine/decision/explain.ts";
import type { Problem } from "#platform/base/errors.ts";
import { withNeeds } from "./answers.ts";
import type { CheckedStep } from "./check.ts";
import { readingIn } from "./decision.ts";
import { TEMPLATE_REPEATED } from "./holds.ts";
import { because, LONGEST_TRACE, type RunEvent, run } from "./machine-setup.ts";
import { highestRung, type RunContext } from "./run-state.ts";
import { currentTask, type Ending } from "./tasks.ts";

type Proposing = { context: RunContext; event: RunEvent & { type: "proposed" } };

/** One step's state. Wherever its branch ends, the run goes back to `deciding`. */
export function stepState(
  step: string,
  steps: Map<string, CheckedStep>,
  ids: Map<string, string>,
  leadsToAgent: boolean,
) {
  const checked = steps.get(step) as CheckedStep;
  const { kind, exits } = checked;
  const own = (phase: string) => `#${ids.get(step)}.${phase}`;
  const record = { type: "record", params: { step, kind: kind.kind } } as const;
  const finish = [record, act] as const;
  const proposal = ({ context, event }: Proposing) => ({
    ...event.propose,
    notes: withNeeds(event.propose, checked, steps),
    automatic: event.propose.automatic && !context.askFirst,
    ...(kind.answers && currentTask(context)?.role === "request" && markedFor(readingIn(context).aside, event.propose)),
    step,
    rung: highestRung(context.trace),
  });
  const answer = ({ event }: Proposing) =>
    ({ status: "answered", step, next: exits.find(({ outcome }) => outcome === event.outcome)?.next }) as const;
  const propose = [
    ...finish,
    { type: "propose", params: proposal },
    ...(kind.answers ? [{ type: "answerAlone", params: answer } as const] : []),
  ] as const;
  const keepText = { type: "endTask", params: (at: Proposing) => ({ ...answer(at), text: at.event.propose }) } as const;
  const writtenBack = {
    type: "endTask",
    params: (at: Proposing): Ending => ({
      status: "open",
      gap: "written-back",
      problem: TEMPLATE_REPEATED,
      next: answer(at).next,
    }),
  } as const;
  const onwards = exits.flatMap(({ outcome, next }) =>
    next === undefined ? [] : { guard: took(outcome), target: `#${ids.get(next)}.running` },
  );
  const deadEnds = exits.filter(({ next }) => next === undefined);
  const waitForOthers = ({ context }: { context: RunContext }): Ending => {
    const task = currentTask(context);
    const unsorted = task?.role === "request" && task.category === null;
    return { status: "open", gap: unsorted ? "no-branch" : "for-agent", agent: step };
  };

  return run.createStateConfig({
    id: ids.get(step),
    initial: "running",
    states: {
      running: {
        tags: "quick",
        always: [
          { guard: "ranTooLong", target: "#person", actions: because(RAN_TOO_LONG) },
          ...(kind.takesOver
            ? ([
                { guard: isOn("request"), target: "#deciding", actions: { type: "endTask", params: waitForOthers } },
              ] as const)
            : []),
          ...(leadsToAgent ? [] : ([{ guard: isOn("take-over"), target: "#deciding", actions: endTask }] as const)),
        ],
      },
      working: {
        entry: "schedule",
        on: {
          failed: [
            { guard: "hasAttemptsLeft", target: "working", reenter: true, actions: "countFailure" },
            { target: "#deciding", actions: [record, endTask] },
          ],
        },
      },
      asking: { on: { decided: { target: "working", actions: because(undefined) } } },
      waiting: {
        entry: "schedule",
        on: { timer: { actions: "endWait" }, answered: { actions: ["dropOtherSequels", "endWait"] } },
      },
      delivering: {
        on: {
          delivered: [
            ...onwards.map((exit) => ({ ...exit, actions: "keepAnswer" as const })),
            { target: "#deciding", actions: ["keepAnswer", endTask] },
          ],
        },
      },
    },
    on: {
      finished: [
        ...(kind.sorts ? ([{ guard: "isFromPerson", target: "#sorted", actions: finish }] as const) : []),
        ...onwards.map((exit) => ({ ...exit, actions: finish })),
        { guard: "isUnsortedRobot", target: "#closing", actions: finish },
        ...deadEnds.map(({ outcome, unconnected }) => ({
          guard: took(outcome),
          target: "#deciding",
          actions: [...finish, because(unconnected), endTask],
        })),
      ],
      proposed: [
        { guard: { type: "isDoneAlready", params: step }, actions: { type: "passOver", params: step } },
        { guard: "hasNobodyToAnswer", target: "#deciding", actions: [record, because(NOBODY_TO_ANSWER), endTask] },
        {
          guard: "repeatsTemplate",
          target: "#deciding",
          actions: [...finish, because(TEMPLATE_REPEATED), writtenBack],
        },
        { guard: and(["isReply", "joinsTexts"]), target: "#deciding", actions: [...finish, keepText] },
        {
          guard: or([...onwards.map(({ guard }) => guard), "joinsTexts", isOn("sequel")]),
          target: own("delivering"),
          actions: propose,
        },
        { guard: "isReply", target: "#done", actions: propose },
        { target: "#deciding", actions: [...propose, endTask] },
      ],
      deferred: { target: own("working"), actions: record },
      asked: { target: own("asking"), actions: record },
      paused: [
        { guard: "joinsTexts", target: "#deciding", actions: [record, { type: "endTask", params: WAITS }] },
        // No reminder goes out while a person has the mail.
        { guard: and([isOn("sequel"), "needsPerson"]), target: "#deciding", actions: [record, endTask] },
        { target: own("waiting"), actions: record },
      ],
      ended: { target: "#deciding", actions: [record, endTask] },
      handedOver: [
        ...(kind.handsOver
          ? ([{ guard: "isUnansweredRobot", target: "#closing", actions: [record, because(undefined)] }] as const)
          : []),
        { target: "#deciding", actions: [record, endTask] },
      ],
    },
  });
}

const took = (outcome: string) => ({ type: "took", params: outcome }) as const;
const isOn = (role: "request" | "take-over" | "sequel") => ({ type: "isOn", params: role }) as const;
const endTask = { type: "endTask", params: undefined } as const;
const WAITS: Ending = { status: "open", gap: "waits" };
const act = run.enqueueActions(({ event, enqueue }) => {
  if ("action" in event && event.action) enqueue({ type: "changeMailbox", params: event.action });
  if ("triage" in event && event.triage) enqueue({ type: "triage", params: event.triage });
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
