import { z } from "zod";
import { type Call, defineOperation } from "#core/operations/operation.ts";
import { failureIn, receive } from "#core/outbox/read-answer.ts";
import { sendRequest } from "#core/outbox/send-request.ts";
import { fieldAt, formOf } from "#engine/steps/form.ts";
import { stepKind } from "#engine/steps/kinds.ts";
import { withValues } from "#engine/steps/with-values.ts";
import { forbidden, invalid, SortroomError } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { sentencesOf } from "#platform/base/issues.ts";
import { phrase } from "#platform/base/phrase.ts";
import { validate } from "#platform/base/validate.ts";
import { webAddress } from "#platform/net/fetch.ts";
import { requestJson } from "#platform/net/json-request.ts";
import { refusedWith } from "#platform/net/problems.ts";
import { requireSecretFor } from "#platform/net/secrets.ts";
import { flowId, requireFlow } from "./access.ts";
import { trialMail } from "./trial-mail.ts";

const subject = z.object({
  ...flowId,
  step: z.looseObject({ kind: z.string() }).describe("A look-up or a webhook, as in the flow file"),
  values: z
    .record(z.string().max(300), z.union([z.string().max(10_000), z.number(), z.boolean()]))
    .default({})
    .describe("A value for each variable that the step uses, by its path"),
});

export const previewRequest = defineOperation({
  summary: "Fills in a step's request with given values. It sends nothing.",
  scope: "design",
  input: subject,
  run: async (input, call) => (await requestFor(input, call)).request,
});

export const testRequest = defineOperation({
  title: "Test request sent",
  summary:
    "Really sends a step's request, once, with given values, and returns the answer, which is not stored. A webhook is sent only if `confirmed`.",
  scope: "design",
  input: subject.extend({ confirmed: z.boolean().default(false) }),
  audit: ({ id, step }) => ({ flowId: id, host: URL.parse(String(step.url))?.host }),
  async run(input, call) {
    const { store, actor } = call;
    await requireFlow(call, input.id, "change");
    const { request, mailbox } = await requestFor(input, call);
    await requireSecretFor(store, request.secret, [mailbox.id]);
    if (!request.changes) {
      const { status, answer = null } = await requestJson(store, request);
      return { status, answer, problem: null };
    }
    if (!input.confirmed || !actor.scopes.includes("approve")) {
      throw forbidden(
        "test-unconfirmed",
        "This test would really change something in that system, so it was not sent.",
        "Somebody who may approve drafts must confirm it.",
      );
    }
    const { host } = webAddress(request.url);
    const response = await sendRequest(store, { ...request, id: newId() });
    const { ok, status, headers } = response;
    const { answer = null } = await receive(response, host);
    const error = ok ? failureIn(answer, host, headers)?.error : refusedWith(host, status);
    return { status, answer, problem: error?.problem ?? null };
  },
});

async function requestFor({ id, step: { kind: name, ...given }, values }: z.output<typeof subject>, call: Call) {
  const { mailbox, runInput } = await trialMail(
    { id, mail: { from: "", subject: "Test", text: "This is a test." } },
    call,
  );
  const kind = stepKind(name);
  const { data: settings, issues = [] } = validate(kind?.request ? kind.settings : z.never(), given);
  if (!settings || !kind?.request) {
    const first = issues.slice(0, 1);
    const field = phrase((kind && fieldAt(formOf(kind), first[0]?.path ?? [])?.label) ?? kind?.title ?? name);
    const message = `The step cannot be tested yet. "${field.en}" is not right. ${sentencesOf(first)}`;
    throw invalid("step-untestable", message, "Correct its settings first.", { issues: first, phrases: { field } });
  }
  const arrival = { rung: "rule" as const, outcome: undefined };
  const context = { ...runInput, ports: {}, step: name, variables: {}, note: undefined, arrival };
  const request = kind.request(settings, withValues(context, values));
  if ("missing" in request) throw new SortroomError("invalid", request.missing);
  return { mailbox, request };
}
