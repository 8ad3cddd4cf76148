import type { CompiledFlow } from "#engine/flow/compile.ts";
import type { AgentSettings } from "#engine/steps/agent.ts";
import type { StepContext } from "#engine/steps/step.ts";
import { isSortroomError } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import type { CallOptions } from "#platform/models/metered-call.ts";
import type { Model } from "#platform/models/model.ts";
import { type Receipt, receiptOf } from "#platform/models/receipt.ts";
import { estimateTokens } from "#platform/models/tokens.ts";
import type { Journal } from "./journal.ts";
import { allowance } from "./limits.ts";
import type { Spent } from "./schema.ts";

/** Whose data the tools may read. It comes from the engine, and no argument of any tool can change it. */
export interface Binding {
  store: Store;
  mailbox: { id: string; source: string };
  /** The reply address. */
  address: string;
  flow: CompiledFlow;
  conversationId: string | null;
  /** Null in a dry run. */
  runId: string | null;
}

/** One visit to an agent step. */
export interface Session {
  model: Model;
  settings: AgentSettings;
  context: StepContext;
  /** Missing where there is no database. */
  binding: Binding | undefined;
  journal: Journal;
}

/** Makes a model call within the run's limits. The caller records the answer; a failure is recorded here. */
export async function withinLimits<Answer extends Receipt>(
  session: Session,
  purpose: string,
  prompt: unknown,
  call: (options: CallOptions & { maxOutputTokens: number }) => Promise<Answer>,
): Promise<{ answer: Answer; cost: { latency: number; spent: Spent } }> {
  const { binding, context, journal } = session;
  const promptTokens = estimateTokens(prompt);
  const label = { purpose, step: context.step, mailboxId: binding?.mailbox.id, runId: binding?.runId };
  const options = { ...label, ...allowance(session.settings.limits, journal.events, promptTokens) };
  try {
    const answer = await call(options);
    return { answer, cost: costOf(answer, promptTokens + estimateTokens(answer)) };
  } catch (error) {
    const receipt = receiptOf(error);
    if (receipt && isSortroomError(error)) {
      await journal.append({ type: "model-failure", purpose, problem: error.problem, ...costOf(receipt, 0) });
    }
    throw error;
  }
}

function costOf({ usage, charged, latency }: Receipt, estimatedTokens: number) {
  return { latency, spent: { usage, charged, tokens: usage.inputTokens + usage.outputTokens || estimatedTokens } };
}
