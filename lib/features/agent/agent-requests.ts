import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import { runById } from "#core/conversations/rows.ts";
import type { FinalDecision } from "#core/conversations/schema.ts";
import { resumeRun } from "#core/runs/continue.ts";
import type { Run } from "#core/runs/schema.ts";
import { notFound, SortroomError } from "#platform/base/errors.ts";
import { sentencesWithPaths } from "#platform/base/issues.ts";
import { validate } from "#platform/base/validate.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { currentVisit, type EventOf, eventRows, movedOn, storeEvents } from "./journal.ts";
import { agentEvents } from "./schema.ts";
import { validatorFor } from "./servers/arguments.ts";

export type RequestDecision = Extract<FinalDecision, { type: "call" | "answer" }>;

/** The tool call or question that a run's agent waits on. */
export async function openRequest(store: Store, run: Run) {
  const last = run.status === "asking" ? (await eventRows(store, run.id, currentVisit(run))).at(-1) : undefined;
  return last?.event.type === "request" ? { ...last, event: last.event } : undefined;
}

export async function runThatAsked(store: Store, requestId: string): Promise<Run> {
  const [asked] = await store.db
    .select({ runId: agentEvents.runId })
    .from(agentEvents)
    .where(eq(agentEvents.id, requestId));
  if (!asked) throw notFound("request");
  return runById(store, asked.runId);
}

/** Has the agent carry on. Call it in a transaction that holds the mailbox's lock. */
export async function decideRequest(store: Store, decision: RequestDecision, by: Author): Promise<void> {
  const run = await runThatAsked(store, decision.id);
  const open = await openRequest(store, run);
  if (open?.id !== decision.id) throw movedOn();
  const event = { call: open.event.call, by, at: Date.now(), ...verdictOn(open.event, decision) };
  await storeEvents(store, run, open.visit, open.position + 1, [{ type: "decision", ...event }]);
  await resumeRun(store, run.id);
}

function verdictOn(request: EventOf<"request">, decision: RequestDecision) {
  if (decision.type === "answer") {
    if (request.tool) throw notFound("question");
    return { approved: true, note: decision.answer };
  }
  if (!request.tool) throw notFound("tool call");
  const { approve, input, note } = decision;
  const edited = approve && input && !isDeepStrictEqual(input, request.input) ? input : undefined;
  const issues = edited && validate(validatorFor(request.tool.schema), edited).issues;
  if (!issues) return { approved: approve, input: edited, note: note || undefined };
  const details = sentencesWithPaths(issues);
  throw new SortroomError("invalid", {
    code: "bad-tool-arguments",
    message: `The tool would not accept that: ${details}`,
    remedy: "Correct the arguments.",
    values: { details },
    issues,
  });
}
