import type { SnapshotFrom } from "xstate";
import type { StepContext, StepResult } from "#engine/steps/step.ts";
import { isSortroomError } from "#platform/base/errors.ts";
import { receiptOf } from "#platform/models/receipt.ts";
import { branchesFor } from "./branches.ts";
import type { CompiledFlow } from "./compile.ts";
import { decisionIn, readingIn } from "./decision.ts";
import { wayOf } from "./graph.ts";
import type { Facts } from "./holds.ts";
import { jointReply, writtenTasks } from "./joint-reply.ts";
import type { RunMachine } from "./machine.ts";
import type { News, RunEffect } from "./machine-setup.ts";
import { stillToSort } from "./open-requests.ts";
import { affordablePorts } from "./paid-work.ts";
import { highestRung, type RunState, type RunValue, stepOf } from "./run-state.ts";
import { currentTask, ownTrace, requestsOf } from "./tasks.ts";
import { initialSnapshot, transition } from "./transition.ts";

/** What a run is about, and what it may use. */
export type RunInput = Pick<StepContext, "mail" | "unanswered" | "mailbox" | "now" | "ports" | "given" | "trying"> & {
  facts: Facts;
};

export interface Progress {
  state: RunState;
  /** At most one is a proposal, since a run goes on only after that was sent. */
  effects: RunEffect[];
}

export const startState = (flow: CompiledFlow) => stored(initialSnapshot(flow.machine()));

/** Tells the machine the news, then runs quick steps until it must wait. Its effects are returned, not carried out. */
export async function advance(flow: CompiledFlow, from: RunState, input: RunInput, news?: News): Promise<Progress> {
  const { now, mail, facts, ports } = input;
  const setting = { now, mail, facts, hasAgent: ports.agent !== undefined };
  const effects: Progress["effects"] = [];
  let snapshot = restored(flow, from);
  for (let given = news; given || snapshot.hasTag("quick"); given = undefined) {
    const event = { ...(given ?? (await runStep(flow, stored(snapshot), input, "run"))), ...setting };
    const [next, actions] = transition(flow.machine(), snapshot, event);
    if (next === snapshot) throw new Error(`A run in ${JSON.stringify(next.value)} cannot take this "${event.type}"`);
    snapshot = next;
    effects.push(...actions);
  }
  return { state: stored(snapshot), effects };
}

const stored = ({ value, context }: SnapshotFrom<RunMachine>): RunState => ({ ...context, value: value as RunValue });
const restored = (flow: CompiledFlow, { value, ...context }: RunState) =>
  flow.machine().resolveState({ value, context });

/** Runs a part of the current step. A step that fails on one mail must not hold up the mail behind it. */
export async function runStep(flow: CompiledFlow, at: RunState, input: RunInput, part: "run" | "work"): Promise<News> {
  const name = stepOf(at);
  const step = flow.steps.get(name);
  if (!step) throw new Error(`The flow has no step "${name}"`);
  const { variables, note } = at;
  const trace = ownTrace(at);
  const outcome = trace.findLast((entry) => entry.outcome)?.outcome;
  const arrival = { rung: highestRung(trace), outcome, way: () => wayOf(trace, flow.steps) };
  const ports = affordablePorts(input.ports, input.mail, at);
  const unanswered = step.kind.sorts ? stillToSort(input.unanswered, at) : input.unanswered;
  const context = { ...input, unanswered, ports, step: name, variables, arrival, note, ...taskFor(flow, at, input) };
  try {
    return newsOf(await (step.kind[part] ?? step.kind.run)(step.settings, context));
  } catch (error) {
    const worthRetrying = part === "work" && isSortroomError(error) && error.kind === "unavailable";
    return worthRetrying ? ({ type: "failed", problem: error.problem } as const) : newsOf(failed(error, context));
  }
}

/** What a step is told of the mail's requests. */
function taskFor(
  flow: CompiledFlow,
  at: RunState,
  input: RunInput,
): Pick<StepContext, "mood" | "request" | "takeOver"> {
  const task = currentTask(at);
  const mood = () => {
    const { upset, urgent } = readingIn(at);
    return { upset, urgent };
  };
  if (task?.role !== "take-over") {
    const several = task && requestsOf(at).length > 1;
    return { mood, request: several ? { category: task.category, quote: task.quote } : undefined };
  }
  const decision = decisionIn(at);
  const written = jointReply(at, input.mail.replyTo?.name ?? "").text;
  const parts = writtenTasks(at).map(({ ending }) => ending.text);
  return {
    mood,
    takeOver: decision && { decision, written, parts, branches: () => branchesFor(flow, at, input, runStep) },
  };
}

export function newsOf(result: StepResult | News): News {
  if ("type" in result) return result;
  if ("end" in result) return { ...result, type: "ended" };
  if ("work" in result) return { ...result, type: "deferred" };
  if ("wait" in result) return { ...result, type: "paused" };
  if ("ask" in result) return { ...result, type: "asked", problem: result.ask };
  if ("handOver" in result) return { ...result, type: "handedOver", problem: result.handOver };
  return result.propose ? { ...result, type: "proposed", propose: result.propose } : { ...result, type: "finished" };
}

function failed(error: unknown, { step }: StepContext): StepResult {
  if (isSortroomError(error)) return { handOver: error.problem, usage: receiptOf(error)?.usage };
  const cause = error instanceof Error ? error.name : typeof error;
  const message = `The step "${step}" failed unexpectedly (${cause}).`;
  return {
    handOver: {
      code: "step-failed",
      message,
      remedy: "Run it again, or write the reply yourself.",
      values: { step, cause },
    },
  };
}
