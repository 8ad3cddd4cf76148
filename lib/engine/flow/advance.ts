import type { MailboxAction, Proposal, Rung, StepContext, StepResult } from "#engine/steps/step.ts";
import { isSortroomError, type Problem } from "#platform/base/errors.ts";
import { receiptOf } from "#platform/models/receipt.ts";
import type { CheckedStep } from "./check.ts";
import type { CompiledFlow } from "./compile.ts";
import { wayOf } from "./graph.ts";
import { affordablePorts } from "./paid-work.ts";
import { addUsage, type Halt, highestRung, type RunState, type TraceEntry } from "./run-state.ts";

/** What a run is about, and what it may use. */
export type RunInput = Pick<StepContext, "mail" | "unanswered" | "mailbox" | "now" | "ports">;

export interface Progress {
  state: RunState;
  halt: Halt;
  /** At most one, since a run goes on only after its proposal was sent. */
  proposal?: Proposal & { step: string; rung: Rung };
  actions: MailboxAction[];
}

/** A cycle through a wait can still run for ever; this ends it. */
const LONGEST_TRACE = 2000;

export function startState(flow: CompiledFlow): RunState {
  return { snapshot: flow.initial, trace: [] };
}

/**
 * Runs quick steps until the run must stop, and returns their effects without carrying them out.
 * `result` settles the current step: its slow part, its timer, or a person's choice.
 */
export async function advance(
  flow: CompiledFlow,
  from: RunState,
  runInput: RunInput,
  result?: StepResult,
): Promise<Progress> {
  const state = { ...from, trace: [...from.trace] };
  const actions: MailboxAction[] = [];
  const stop = (halt: Halt): Progress => ({ state, halt, actions });

  for (let given = result; state.snapshot.step !== null; given = undefined) {
    if (state.trace.length >= LONGEST_TRACE) return stop({ type: "person", problem: RAN_TOO_LONG });
    const { step, context } = currentStep(flow, state, runInput);
    const ended = given ?? (await runQuickPart(step, context));
    record(state.trace, { step: context.step, kind: step.kind.kind, at: runInput.now }, ended);

    if ("end" in ended || (runInput.mail.automated && followsUpReply(state.trace))) break;
    if ("work" in ended) return stop({ type: "work" });
    if ("wait" in ended) return stop({ type: "wait", ...ended.wait });
    if ("ask" in ended) return stop({ type: "ask", problem: ended.ask });
    if ("handOver" in ended) return stop({ type: "person", problem: ended.handOver });

    const { outcome, propose, action, set } = ended;
    if (propose?.kind === "reply" && !runInput.mail.replyTo) return stop({ type: "person", problem: NOBODY_TO_ANSWER });
    if (action) actions.push(action);
    state.snapshot = flow.after(state.snapshot, outcome, set);
    if (propose) {
      const automatic = propose.automatic && !state.askFirst;
      const proposal = { ...propose, automatic, step: context.step, rung: highestRung(state.trace) };
      return { ...stop({ type: state.snapshot.step === null ? "done" : "delivery" }), proposal };
    }
    const exit = step.exits.find((candidate) => candidate.outcome === outcome);
    // Automated mail that no rule picked out has its own place in the inbox.
    const unsorted = outcome === "otherwise" && runInput.mail.automated;
    if (exit?.unconnected && exit.next === undefined && !unsorted)
      return stop({ type: "person", problem: exit.unconnected });
  }
  return stop({ type: "done" });
}

/** A robot got no reply, so there is nothing for a person to follow up. */
function followsUpReply(trace: TraceEntry[]): boolean {
  return trace.at(-1)?.kind === "person" && trace.some(({ kind }) => kind === "reply" || kind === "write");
}

/** Runs the current step's slow part. Only a failure that is worth retrying is thrown. */
export async function workStep(flow: CompiledFlow, state: RunState, runInput: RunInput): Promise<StepResult> {
  const { step, context } = currentStep(flow, state, runInput);
  try {
    return await (step.kind.work ?? step.kind.run)(step.settings, context);
  } catch (error) {
    if (isSortroomError(error) && error.kind === "unavailable") throw error;
    return failed(error, context);
  }
}

/** A step that fails on one mail must not hold up the mail behind it. */
async function runQuickPart(step: CheckedStep, context: StepContext): Promise<StepResult> {
  try {
    return await step.kind.run(step.settings, context);
  } catch (error) {
    return failed(error, context);
  }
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

function currentStep(
  flow: CompiledFlow,
  state: RunState,
  runInput: RunInput,
): { step: CheckedStep; context: StepContext } {
  const { snapshot, trace, note } = state;
  const step = flow.steps.get(snapshot.step ?? "");
  if (!step || snapshot.step === null) throw new Error(`The flow has no step "${snapshot.step}"`);
  const outcome = trace.findLast((entry) => entry.outcome)?.outcome;
  const arrival = { rung: highestRung(trace), outcome, way: () => wayOf(trace, flow.steps) };
  const ports = affordablePorts(runInput.ports, runInput.mail, state);
  return { step, context: { ...runInput, ports, step: snapshot.step, variables: snapshot.variables, arrival, note } };
}

/** A step that pauses keeps one entry, which its later results complete. */
function record(trace: TraceEntry[], entry: Pick<TraceEntry, "step" | "kind" | "at">, result: StepResult): void {
  const last = trace.at(-1);
  const begun = last?.step === entry.step && last.outcome === undefined ? trace.pop() : undefined;
  trace.push({
    ...entry,
    rung: result.rung ?? begun?.rung ?? "rule",
    outcome: "outcome" in result ? result.outcome : undefined,
    category: result.category,
    set: result.set,
    detail: result.detail ?? begun?.detail,
    usage: result.usage ? addUsage(result.usage, begun?.usage) : begun?.usage,
  });
}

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
