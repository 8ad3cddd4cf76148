import { z } from "zod";
import { CAUTION, fenced, optionalText, reasonOf } from "#core/operations/concise.ts";
import { defineOperation } from "#core/operations/operation.ts";
import { conciseDecision } from "#core/runs/shown.ts";
import { expanded } from "#engine/flow/calls.ts";
import { compileFlow } from "#engine/flow/compile.ts";
import { dryRun } from "#engine/flow/dry-run.ts";
import type { Flow } from "#engine/flow/flow.ts";
import { trialOf } from "#engine/flow/trial.ts";
import { rationedModel } from "#features/assistants/operations/ration.ts";
import { forbidden } from "#platform/base/errors.ts";
import { currentDraft, publishedDefinition } from "../flow-drafts.ts";
import { draftDefinition, flowId } from "./access.ts";
import { trialMail, trialSubject } from "./trial-mail.ts";

export const tryFlow = defineOperation({
  summary:
    "Runs a flow's draft on a past or pasted mail, and tells its route, each request as answered or open, and what each step would do. Model calls are paid for; nothing is sent or saved.",
  scope: "design",
  assistants: true,
  route: "POST /flows/:id/try",
  largeBody: true,
  input: z.object({
    ...flowId,
    ...trialSubject,
    definition: draftDefinition.optional().describe("By default the stored draft"),
  }),
  async run(input, call) {
    const { store, actor } = call;
    const { mailbox, conversationId, messageId, runInput, attachments } = await trialMail(input, call);
    const flow = compileFlow(input.definition ?? (await currentDraft(store, input.id)).definition);
    if (actor.kind === "assistant") refuseNewRequests(flow.definition, await publishedDefinition(store, input.id));
    const address = runInput.mail.replyTo?.address ?? "";
    const ports = await call.portsFor({
      mailbox,
      address,
      flowId: input.id,
      flow,
      conversationId,
      messageId,
      runId: null,
      model: actor.kind === "assistant" ? await rationedModel(call) : undefined,
    });
    const run = await dryRun(flow, { ...runInput, ports: { ...ports, attachments }, trying: true });
    const proposed = run.proposals.map(({ step, kind, to, subject, text, automatic, hold = null }) => ({
      step,
      kind,
      to,
      subject,
      text,
      automatic,
      hold,
      status: null,
    }));
    return { flowId: input.id, version: null, conversationId, messageId, ...trialOf(flow, run, runInput, proposed) };
  },
  tool: {
    name: "try_flow",
    hint: "Give `mail` or your own `text`. Calls are rationed.",
    paid: true,
    arguments: { flow: "id", mail: "messageId", text: optionalText, subject: optionalText, from: optionalText },
    input: ({ mail, text, subject, from }) => ({
      mail: (text ?? subject) === undefined || mail ? undefined : { text: text ?? "", subject, from },
    }),
    answer(trial) {
      const { halt, category, rung, usage, decision } = trial;
      return {
        outcome: "Only a try: nothing was sent or saved.",
        ...{ ...CAUTION, subject: fenced(trial.mail.subject, 200), wouldEnd: trial.outcome, category, rung },
        decision: conciseDecision(decision),
        stoppedBecause: "problem" in halt ? reasonOf(halt.problem) : undefined,
        steps: trial.steps.slice(0, 50).map(({ step, outcome, output, draft }) => ({
          step,
          outcome,
          found: fenced(Object.fromEntries(output.map(({ path, value }) => [path, value])), 500),
          draft: draft?.kind === "webhook" ? "a webhook" : fenced(draft && `To: ${draft.to}\n\n${draft.text}`, 3000),
        })),
        modelCalls: usage.calls,
        dollars: usage.cost,
      };
    },
  },
});

/** A look-up or a tool server can carry mail out, and opens another system, so a person must have published it. */
function refuseNewRequests(flow: Flow, published: Flow | undefined): void {
  const steps = published ? expanded(published).steps : {};
  const request = ({ url, method, body, secret, access, resultField, addressField }: Flow["steps"][string]) =>
    JSON.stringify([url, method, body, secret, access, resultField, addressField]);
  const approved = new Set(Object.values(steps).map(request));
  const serversOf = ({ servers }: Flow["steps"][string]) => (Array.isArray(servers) ? servers : []);
  const approvedServers = new Set(Object.values(steps).flatMap(serversOf));
  const isNew = (one: Flow["steps"][string]) =>
    (one.source === "http" && !approved.has(request(one))) || serversOf(one).some((name) => !approvedServers.has(name));
  const [step] = Object.entries(flow.steps).find(([, one]) => isNew(one)) ?? [];
  if (step === undefined) return;
  throw forbidden(
    "lookup-unpublished",
    `"${step}" calls a web address or a tool server that no person has published.`,
    "Ask the person to try the flow in Sortroom.",
    { values: { step } },
  );
}
