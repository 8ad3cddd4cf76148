import { factsOf } from "#core/mailboxes/facts.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { mailboxFacts } from "#core/runs/run-input.ts";
import type { PortsFor } from "#core/runs/scope.ts";
import type { CompiledFlow } from "#engine/flow/compile.ts";
import { dryRun } from "#engine/flow/dry-run.ts";
import type { Problem } from "#platform/base/errors.ts";
import type { Model } from "#platform/models/model.ts";
import { effectsOfRun } from "./case-effects.ts";
import type { CaseResult, EvalCase } from "./schema.ts";
import { score } from "./score.ts";
import { watchModel } from "./watched-model.ts";

/** What the cases are run against. */
export interface Candidate {
  flowId: string;
  flow: CompiledFlow;
  model: Model | undefined;
  portsFor: PortsFor;
}

type RunnableCase = Pick<EvalCase, "mail" | "earlier" | "expected" | "receivedAt" | "conversationId" | "messageId">;

export const CASES_AT_ONCE = 4;

/** A dry run on the real engine, scored. */
export async function runCase(
  { mail, earlier, expected, receivedAt, conversationId, messageId }: RunnableCase,
  mailbox: Mailbox,
  { flowId, flow, portsFor, ...candidate }: Candidate,
  facts = factsOf(mailbox),
): Promise<CaseResult> {
  const { model, log } = watchModel(candidate.model);
  const address = mail.replyTo?.address ?? "";
  const scope = { mailbox, address, flowId, flow, conversationId, messageId, runId: null, model };
  // The learned rung was taught by these very mails, and a promotion is not part of the version under test.
  const { learned, earnedSending, ...ports } = await portsFor(scope);
  const runInput = { mail, unanswered: [...earlier, mail], mailbox: mailboxFacts(mailbox), now: receivedAt, ports };
  const run = await dryRun(flow, { ...runInput, facts });
  return score(expected, run, effectsOfRun(flow, run, run.halt.type, Boolean(mail.automated)), log);
}

/** Going on is pointless once the budget is spent, or a whole batch could not reach the model. */
export function reasonToStop(batch: CaseResult[]): Problem | undefined {
  const problems = batch.flatMap(({ verdict, problem }) => (verdict === "error" && problem) || []);
  const lasting = problems.find(({ code }) => /budget-spent$|^model-(?:no-credit|bad-key)$/.test(code));
  const unreachable = problems.filter(({ code }) => code.startsWith("model-"));
  return lasting ?? (unreachable.length >= CASES_AT_ONCE ? unreachable[0] : undefined);
}
