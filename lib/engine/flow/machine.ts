import type { Problem } from "#platform/base/errors.ts";
import type { CheckedStep } from "./check.ts";
import { reasonForPerson } from "./decision.ts";
import { PARTLY_READ, STILL_UNANSWERED } from "./holds.ts";
import { isRewritten, jointReply, lastWriter, withSequels } from "./joint-reply.ts";
import { because, run } from "./machine-setup.ts";
import { withRequests } from "./requests.ts";
import { highestRung, stateKey } from "./run-state.ts";
import { stepState } from "./step-state.ts";
import { wayToAgent, withTakeOver } from "./take-over.ts";

export type RunMachine = ReturnType<typeof createRunMachine>;

/** A flow's run: a state for each step, one that decides between their results, and two ways to end. It is only ever moved by pure transitions. */
export function createRunMachine(start: string, steps: Map<string, CheckedStep>) {
  // Targets go by number, because XState gives meaning to dots and hashes in them.
  const ids = new Map([...steps.keys()].map((name, position) => [name, `step${position}`]));
  const way = wayToAgent(steps);
  const starts = [...steps].flatMap(([name, { kind, exits }]) =>
    kind.handsOver ? name : kind.sorts || kind.answers ? exits.flatMap(({ next }) => next ?? []) : [],
  );
  return run.createMachine({
    id: "run",
    context: { variables: {}, trace: [] },
    initial: stateKey(start),
    states: {
      ...Object.fromEntries(
        [...steps.keys()].map((name) => [stateKey(name), stepState(name, steps, ids, way.steps.has(name))]),
      ),
      sorted: {
        id: "sorted",
        entry: run.assign({ tasks: ({ context }) => withRequests(context, steps) }),
        always: "deciding",
      },
      deciding: {
        id: "deciding",
        on: { reconsidered: { target: "deciding", reenter: true } },
        always: [
          {
            guard: "wantsAgent",
            actions: run.assign({ tasks: ({ context, event }) => withTakeOver(context, way, event.hasAgent) }),
          },
          { guard: "hasTexts", target: "replying" },
          ...[...new Set([...starts, ...way.agents])].map((step) => ({
            guard: { type: "startsAt", params: step } as const,
            target: `#${ids.get(step)}.running`,
            actions: "takeUpTask" as const,
          })),
          { guard: "hasTask", actions: [because(BRANCH_GONE), { type: "endTask", params: undefined }] },
          {
            guard: "needsPerson",
            target: "person",
            actions: { type: "setProblem", params: ({ context }) => context.problem ?? reasonForPerson(context) },
          },
          { target: "closing" },
        ],
      },
      replying: {
        entry: [
          {
            type: "propose",
            params: ({ context, event }) => ({
              ...jointReply(context, event.mail.replyTo?.name ?? ""),
              step: lastWriter(context) ?? start,
              rung: highestRung(context.trace),
            }),
          },
          run.assign(({ context }) => ({
            tasks: withSequels(context, steps),
            repliedAt: context.trace.length,
            // A branch whose text did not fit the mail may not fit it in what it does next either.
            askFirst: context.askFirst || isRewritten(context) || undefined,
          })),
        ],
        always: [{ guard: "isAllDone", target: "done" }, { target: "delivering" }],
      },
      delivering: { on: { delivered: "deciding" } },
      closing: {
        id: "closing",
        always: [
          { guard: "leavesMailUnanswered", target: "person", actions: because(STILL_UNANSWERED) },
          { guard: "isPartlyRead", target: "person", actions: because(PARTLY_READ) },
          { target: "done", actions: "settleWithoutReply" },
        ],
      },
      done: { id: "done", type: "final" },
      person: { id: "person", type: "final", entry: { type: "handOver", params: ({ context }) => context.problem } },
    },
  });
}

/** A redo can move a run to a version of the flow that lacks a request's branch. */
const BRANCH_GONE: Problem = {
  code: "branch-gone",
  message: "The flow has changed, and no longer has the branch that this request was to take.",
  remedy: "Run it again from the start, or write the reply yourself.",
};
