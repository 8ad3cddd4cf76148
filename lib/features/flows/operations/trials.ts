import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { findMail, mailboxById, runById } from "#core/conversations/rows.ts";
import { defineOperation, requireVisible } from "#core/operations/operation.ts";
import { drafts } from "#core/outbox/schema.ts";
import { mailboxFacts } from "#core/runs/run-input.ts";
import { flowVersions } from "#core/runs/schema.ts";
import { compiledVersion } from "#core/runs/versions.ts";
import { contextAt } from "#engine/flow/preview.ts";
import { trialOf } from "#engine/flow/trial.ts";
import { renderProse } from "#engine/steps/prose.ts";
import { templateText } from "#engine/steps/template.ts";
import { listMessages } from "#features/inbox/operations/lists.ts";
import { visibleConversation } from "#features/inbox/operations/views.ts";
import { lookupPort } from "#features/tables/lookup-port.ts";
import { notFound, type Problem } from "#platform/base/errors.ts";
import { sentencesOf } from "#platform/base/issues.ts";
import { validate } from "#platform/base/validate.ts";
import { currentDraft } from "../flow-drafts.ts";
import { draftDefinition, flowId, mailboxesFor } from "./access.ts";
import { trialMail, trialSubject } from "./trial-mail.ts";

export const listTrialMails = defineOperation({
  summary: "Lists the newest received mails that a flow can be tried on; `q` narrows them by plain words.",
  scope: "read",
  input: z.object({
    ...flowId,
    q: z.string().max(200).default(""),
    limit: z.coerce.number().int().min(1).max(100).default(20),
  }),
  async run({ id, q, limit }, call) {
    const mailboxIds = (await mailboxesFor(call, id)).map((mailbox) => mailbox.id);
    const { items } = await listMessages.run({ q, limit }, { ...call, actor: { ...call.actor, mailboxIds } });
    return { items };
  },
});

export const getRunTrial = defineOperation({
  summary: "Returns a past run in the shape of a try, with the flow version that it ran on.",
  scope: "read",
  assistants: true,
  input: z.object({ runId: z.string() }),
  async run({ runId }, call) {
    const { store, actor } = call;
    const run = requireVisible(actor, await runById(store, runId), "run");
    const { flowId, conversationId, messageId, flowVersionId } = run;
    await visibleConversation(conversationId, call);
    const mail = (await findMail(store, messageId))?.mail;
    if (!mail) throw notFound("mail");
    const { flow } = await compiledVersion(store, flowVersionId);
    const [version] = await store.db
      .select({ number: flowVersions.number })
      .from(flowVersions)
      .where(eq(flowVersions.id, flowVersionId));
    const stored = await store.db
      .select()
      .from(drafts)
      .where(and(eq(drafts.conversationId, conversationId), eq(drafts.runId, runId)))
      .orderBy(drafts.id);
    // A step that was redone left a stale draft before its current one.
    const current = stored.filter(
      (one, at) =>
        !/^(?:stale|rejected)$/.test(one.status) || !stored.slice(at + 1).some(({ step }) => step === one.step),
    );
    const proposed = current.map(({ step, kind, to, subject, text, automatic, problem, status }) => ({
      step,
      kind,
      to,
      subject,
      text,
      automatic,
      hold: problem,
      status,
    }));
    const mailbox = mailboxFacts(await mailboxById(store, run.mailboxId));
    return {
      flowId,
      version: version?.number ?? null,
      conversationId,
      messageId,
      ...trialOf(flow, run, { mail, mailbox }, proposed),
    };
  },
});

export const previewTemplate = defineOperation({
  summary: "Fills in a step's template for a mail, by default the newest. It calls no model and no server.",
  scope: "design",
  largeBody: true,
  input: z.object({
    ...flowId,
    ...trialSubject,
    definition: draftDefinition.optional(),
    step: z.string(),
    template: z.string().max(100_000),
  }),
  async run(input, call) {
    const { store } = call;
    const { mailbox, runInput, messageId, attachments } = await trialMail(input, call);
    const { from, replyTo, subject } = runInput.mail;
    const about = { messageId, mail: { from, subject } };
    const { issues } = validate(templateText, input.template);
    if (issues) {
      const remedy = "Correct the template.";
      const problem: Problem = { code: "template-unreadable", message: sentencesOf(issues), remedy, issues };
      return { ...about, text: null, problem };
    }
    const flow = input.definition ?? (await currentDraft(store, input.id)).definition;
    const ports = { attachments, lookup: lookupPort(store, replyTo?.address ?? "", { mailboxId: mailbox.id, flow }) };
    const rendered = await renderProse(input.template, await contextAt(flow, input.step, { ...runInput, ports }));
    return "missing" in rendered
      ? { ...about, text: null, problem: rendered.missing }
      : { ...about, text: rendered.text, problem: null };
  },
});
