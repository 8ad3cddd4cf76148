import { forwardSubject, replySubject } from "#engine/mail/subject.ts";
import type { MailboxAction, Proposal, StepResult } from "#engine/steps/step.ts";
import { isSortroomError, type Problem } from "#platform/base/errors.ts";
import { advance, type RunInput, startState, workStep } from "./advance.ts";
import type { CompiledFlow } from "./compile.ts";
import { harmlessSubject, holdFor } from "./holds.ts";
import { type Halt, outcomeOf, type RunState, summarise } from "./run-state.ts";

export interface DryRun extends ReturnType<typeof summarise> {
  state: RunState;
  halt: Halt;
  /** `send` would go without approval. */
  outcome: "draft" | "send" | "person" | "done";
  proposals: (Proposal & { step: string; to: string; subject: string; hold?: Problem })[];
  actions: MailboxAction[];
}

/**
 * Runs a flow to its end or its next wait, as if every proposal were sent. Nothing is sent or changed.
 * `from` ends the wait at which an earlier dry run stopped.
 */
export async function dryRun(
  flow: CompiledFlow,
  runInput: RunInput,
  forms: string[] = [],
  from?: { state: RunState; result: StepResult },
): Promise<DryRun> {
  const { mail } = runInput;
  const proposals: DryRun["proposals"] = [];
  const actions: MailboxAction[] = [];
  let progress = await advance(flow, from?.state ?? startState(flow), runInput, from?.result);
  for (;;) {
    const { state, halt, proposal } = progress;
    actions.push(...progress.actions);
    if (proposal) {
      const hold = proposal.automatic ? holdFor(proposal, mail, forms) : undefined;
      proposals.push({ ...proposal, ...addressed(proposal, mail), automatic: proposal.automatic && !hold, hold });
    }
    if (halt.type === "delivery") progress = await advance(flow, state, runInput);
    else if (halt.type === "work")
      progress = await advance(flow, state, runInput, await workStep(flow, state, runInput).catch(toPerson));
    else {
      const reached = outcomeOf(halt, proposals);
      const outcome = reached === "waiting" ? "done" : reached;
      return { state, halt, ...summarise(state, halt), outcome, proposals, actions };
    }
  }
}

/** The engine, not the step, picks a reply's recipient and subject. */
export function addressed(
  proposal: Pick<Proposal, "kind" | "to" | "automatic">,
  mail: RunInput["mail"],
): { to: string; subject: string } {
  if (proposal.kind === "reply")
    return {
      to: mail.replyTo?.address ?? "",
      subject: replySubject(proposal.automatic ? harmlessSubject(mail.subject) : mail.subject),
    };
  return { to: proposal.to ?? "", subject: proposal.kind === "forward" ? forwardSubject(mail.subject) : mail.subject };
}

/** A dry run cannot wait for a service to come back. */
function toPerson(error: unknown): StepResult {
  if (!isSortroomError(error)) throw error;
  return { handOver: error.problem };
}
