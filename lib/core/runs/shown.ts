import { fenced } from "#core/operations/concise.ts";
import { explain } from "#engine/decision/explain.ts";
import { decisionOf } from "#engine/flow/decision.ts";
import { itemised } from "#engine/flow/open-requests.ts";
import { problemOf } from "#engine/flow/run-state.ts";
import type { Run } from "./schema.ts";

export function shownRun({ state: _state, turn: _turn, ...run }: Run) {
  return run;
}

/** The record with its sentence, or null while it is being made. */
export function shownDecision(run: Run) {
  // Format 1 kept no value in its state, and its statuses are the machine's two ends.
  const value = run.state.value ?? run.status;
  const decision = decisionOf({ ...run.state, value }, problemOf(run));
  if (!decision) return null;
  /** Its requests are settled one by one. */
  return { ...decision, explanation: explain(decision), itemised: itemised(run.state) !== undefined };
}

/** For an assistant. The sentence holds only the owner's names; the quotes and the reason come from the mail. */
export function conciseDecision(decision: ReturnType<typeof shownDecision>) {
  if (!decision) return undefined;
  const { route, explanation, upset, urgent, reason, requests } = decision;
  return {
    ...{ route, why: explanation.en, upset, urgent, modelSays: fenced(reason) },
    requests: decision.itemised
      ? requests.map(({ category, status, quote }) => ({ category, status, quote: fenced(quote) }))
      : undefined,
  };
}
