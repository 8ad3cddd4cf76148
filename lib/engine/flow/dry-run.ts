import type { Decision } from "#engine/decision/decide.ts";
import type { MailboxAction, Proposal } from "#engine/steps/step.ts";
import type { Triage } from "#engine/steps/triage.ts";
import { advance, type RunInput, runStep, startState } from "./advance.ts";
import { newsOfDryDelivery } from "./answers.ts";
import type { CompiledFlow } from "./compile.ts";
import { decisionOf } from "./decision.ts";
import { colleagueForward, type Facts, release } from "./holds.ts";
import type { News } from "./machine-setup.ts";
import { type Halt, haltOf, outcomeOf, phaseOf, type RunState, summarise } from "./run-state.ts";

export interface DryRun extends ReturnType<typeof summarise> {
  state: RunState;
  halt: Halt;
  /** Missing if it stopped at a wait before any was made. */
  decision: Decision | undefined;
  /** `send` would go without approval. */
  outcome: "draft" | "send" | "person" | "done";
  proposals: (Proposal & ReturnType<typeof release> & { step: string })[];
  actions: MailboxAction[];
  triage: Triage[];
  /** As they stand once the proposals have gone. */
  facts: Facts;
}

export type DryInput = Omit<RunInput, "facts"> & { facts?: Partial<Facts> };

/**
 * Runs a flow to its end or its next wait, as if every proposal were sent. Nothing is sent or changed.
 * With `waiting`, the time of the wait at which that dry run stopped is up.
 */
export async function dryRun(flow: CompiledFlow, input: DryInput, waiting?: DryRun): Promise<DryRun> {
  const proposals: DryRun["proposals"] = [];
  let facts = waiting?.facts ?? { unanswered: input.unanswered.length, ...input.facts };
  const actions: MailboxAction[] = [];
  const triage: Triage[] = [];
  let state = waiting?.state ?? startState(flow);
  const problem = colleagueForward(input.mail, input.mail.replyTo?.address ?? "", facts);
  let news: News | undefined = waiting ? { type: "timer" } : problem && { type: "handedOver", problem };
  do {
    const progress = await advance(flow, state, { ...input, facts }, news);
    state = progress.state;
    for (const { type, params } of progress.effects) {
      if (type === "changeMailbox") actions.push(params);
      if (type === "triage") triage.push(params);
      if (type !== "propose") continue;
      const released = { ...params, ...release(params, input.mail, facts) };
      proposals.push(released);
      facts = afterSending(released, facts);
    }
    news =
      phaseOf(state) === "delivering"
        ? newsOfDryDelivery(proposals.at(-1), input.now)
        : await newsAtOnce(flow, state, { ...input, facts });
  } while (news);
  const halt = haltOf(state);
  const reached = outcomeOf(halt, proposals);
  const outcome = reached === "waiting" ? "done" : reached;
  return {
    state,
    halt,
    decision: decisionOf(state),
    ...summarise(state, halt),
    outcome,
    proposals,
    actions,
    triage,
    facts,
  };
}

/** A dry run does not wait for a service that is down. */
async function newsAtOnce(flow: CompiledFlow, at: RunState, input: RunInput): Promise<News | undefined> {
  if (phaseOf(at) !== "working") return undefined;
  const news = await runStep(flow, at, input, "work");
  return news.type === "failed" ? { ...news, type: "handedOver" } : news;
}

function afterSending({ kind, automatic, templateKey, notes }: Proposal, { ...facts }: Facts): Facts {
  const { sends, sentTemplates = [] } = facts;
  if (sends && automatic && kind !== "webhook")
    facts.sends = { ...sends, toAddress: sends.toAddress + 1, thisHour: sends.thisHour + 1 };
  const templates = [...sentTemplates, ...(templateKey ? [templateKey] : (notes?.templates ?? []))];
  return kind === "reply" ? { ...facts, unanswered: 0, sentTemplates: templates } : facts;
}
