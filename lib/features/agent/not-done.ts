import { applyEvent } from "#core/conversations/apply.ts";
import { conversationById, findRun, runById } from "#core/conversations/rows.ts";
import type { Store } from "#platform/db/store.ts";
import { type CallToCheck, checkCallLater, currentVisit, eventRows } from "./journal.ts";
import { callInWords, decidedCalls, notMade, outcomeUnclear, undoneAmong } from "./undone.ts";

/**
 * Keeps a conversation under Problems while a call that a person approved has not happened, whatever the agent makes
 * of that and however its run ends.
 */
export async function checkApprovedCall(store: Store, check: CallToCheck): Promise<void> {
  const found = await findRun(store, check.runId);
  if (!found) return;
  await store.transaction(async () => {
    const run = await runById(store, check.runId);
    const events = (await eventRows(store, run.id, check.visit)).map(({ event }) => event);
    const approved = decidedCalls(events).filter((one) => one.approved);
    const call = approved.find((one) => one.call === check.call);
    // A result brings its own check.
    if (!call || (call.action && !check.ended)) return;
    if (!call.action && run.status === "working" && currentVisit(run) === check.visit)
      return checkCallLater(store, check);

    const undone = undoneAmong(approved.slice(0, approved.indexOf(call) + 1));
    const { problem } = await conversationById(store, run.conversationId);
    const named = String(problem?.values?.tool ?? "").includes(callInWords(call));
    if (call.action === "done" && !named) return;
    const [last, calls] = [undone.at(-1), undone.map(callInWords).join("; ")];
    const unclear = undone.some(({ action, started }) => action === "unclear" || (started && !action));
    if (!last) return applyEvent(store, run, { type: "problem-solved" });
    const why = unclear ? outcomeUnclear(calls) : notMade(calls, last.said);
    await applyEvent(store, run, { type: "problem-found", problem: why });
  }, found.mailboxId);
}
