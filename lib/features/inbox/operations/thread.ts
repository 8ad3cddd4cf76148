import { desc, eq } from "drizzle-orm";
import { z } from "zod";
import { assigneeOf, assignees } from "#core/conversations/assignees.ts";
import { forwardedSender } from "#core/conversations/forwarded.ts";
import { latestRunOf, mailboxById } from "#core/conversations/rows.ts";
import type { Conversation } from "#core/conversations/schema.ts";
import { senderRuleFor } from "#core/conversations/sender-rules.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { CAUTION, cursor, fenced, optionalText, pageOfText, positionOf, reasonOf } from "#core/operations/concise.ts";
import { defineOperation } from "#core/operations/operation.ts";
import { signatureOf } from "#core/outbox/draft-by-hand.ts";
import { senderAddress } from "#core/outbox/letter.ts";
import { type Draft, draftRevisions, drafts } from "#core/outbox/schema.ts";
import { whyNoAgent } from "#core/runs/give-to-agent.ts";
import { isOwed } from "#core/runs/requests.ts";
import type { Run } from "#core/runs/schema.ts";
import { conciseDecision, shownDecision, shownRun } from "#core/runs/shown.ts";
import { sortChoices } from "#core/runs/sort-choices.ts";
import { compiledVersion } from "#core/runs/versions.ts";
import { askedAt, traceByRequest } from "#engine/flow/open-requests.ts";
import { isAddress, isAmong } from "#engine/mail/address.ts";
import { untrusted } from "#engine/mail/for-models.ts";
import type { Address } from "#engine/mail/mail.ts";
import { getAgentRequest } from "#features/agent/operations/requests.ts";
import { notFound } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import { describeFiles } from "./attachments.ts";
import { conciseDraft, conciseMail, linkTo } from "./concise.ts";
import { linkedWith } from "./linked.ts";
import { threadOf } from "./mails.ts";
import { notesIn } from "./notes.ts";
import { viewOf, visibleConversation, withoutOrder } from "./views.ts";

const MAILS_A_PAGE = 3;

export const getConversation = defineOperation({
  summary: "A conversation with its latest mail, its drafts, and the decision and the path that its latest run took.",
  scope: "read",
  route: "GET /conversations/:id",
  assistants: true,
  input: z.object({
    id: z.string(),
    mails: z.coerce.number().int().min(1).max(10_000).default(20).describe("How many of the latest mails to give"),
  }),
  async run({ id, mails }, call) {
    const { store, actor } = call;
    const conversation = await visibleConversation(id, call);
    const mailbox = await mailboxById(store, conversation.mailboxId);
    const { latest, ...thread } = await threadOf(store, conversation, mails);
    const proposed = await store.db.select().from(drafts).where(eq(drafts.conversationId, id)).orderBy(drafts.id);
    const run = await latestRunOf(store, conversation);
    const { linkedTo: _linkedTo, ...shown } = withoutOrder(conversation);
    const strangers = (people: Address[]) => othersAmong(people, mailbox, conversation.address);
    const { otherReplyTo = [], to = [], cc = [] } = latest?.mail ?? {};
    return {
      ...shown,
      ...thread,
      assigneeId: assigneeOf(conversation, await assignees(store)),
      linked: await linkedWith(conversation, call),
      view: viewOf(conversation),
      sample: mailbox.source === "sample",
      replyFrom: latest ? senderAddress(mailbox, latest.mail) : mailbox.address,
      /** Whom a reply to all adds. */
      others: strangers([...otherReplyTo, ...to, ...cc]),
      /** Those of them at which the mail asks for replies too. */
      otherReplyTo: strangers(otherReplyTo),
      /** Whose mail the latest one forwards. */
      forwardedFrom: (latest && forwardedSender(latest.mail, mailbox)) ?? null,
      signature: mailbox.settings.signature,
      /** The reader's own, which goes under what they begin. */
      ownSignature: actor.kind === "person" ? await signatureOf(store, actor.userId) : null,
      /** Pass it back with a decision, which is refused if more mail has come since. */
      latestMessageId: latest?.id,
      drafts: await Promise.all(
        proposed.map(async (draft) => ({ ...draft, previous: await beforeAssistant(store, draft) })),
      ),
      files: await describeFiles(
        store,
        proposed.flatMap(({ attachments }) => attachments),
      ),
      run: run ? await explained(store, run, conversation, mailbox) : null,
      /** Why it cannot be given to an agent. */
      noAgent: (run && latest && (await whyNoAgent(store, { mailbox, conversation, latest }, run))) ?? null,
      /** The tool call or question that its agent waits on. */
      request: run?.status === "asking" ? (await getAgentRequest.run({ conversationId: id }, call)).request : null,
      sender: await senderRuleFor(store, mailbox.id, conversation.address),
      notes: await notesIn(call, id),
    };
  },
  tool: {
    name: "read_conversation",
    hint: "Only status `sent` means sent. Give `mail` for one mail's whole text.",
    arguments: { conversation: "id", mail: optionalText, cursor },
    input: ({ mail, cursor }) => ({ mails: mail ? 1000 : Math.min(positionOf(cursor), 9000) + MAILS_A_PAGE }),
    answer(found, { conversation: id, mail, cursor }, { url }) {
      if (mail) {
        const one = found.messages.find((message) => message.id === mail);
        if (!one) throw notFound("mail");
        const { text, next } = pageOfText(one.text, cursor);
        const missing = one.clipped ? "This mail is very long. Only its .eml file has the rest." : undefined;
        return { ...CAUTION, mail, text: untrusted(text), next, missing };
      }
      const { messages, earlierMessages, run, request } = found;
      const skipped = positionOf(cursor);
      const shown = messages.slice(-skipped - MAILS_A_PAGE, skipped ? -skipped : undefined);
      const more = messages.length + earlierMessages > skipped + MAILS_A_PAGE;
      const thread = {
        ...CAUTION,
        mails: shown.map(conciseMail),
        next: more ? String(skipped + MAILS_A_PAGE) : undefined,
      };
      if (skipped) return thread;
      return {
        ...thread,
        conversation: id,
        place: found.view,
        why: reasonOf(found.problem ?? found.handOver),
        latestMail: found.latestMessageId,
        drafts: found.drafts.slice(-3).map(conciseDraft),
        asksPerson: fenced(
          request && (request.kind === "question" ? request.question : `May it call ${request.name}?`),
        ),
        run: run && { id: run.id, flow: run.flowId, status: run.status, category: run.category, rung: run.rung },
        decision: conciseDecision(run?.decision ?? null),
        link: linkTo(url, id),
      };
    },
  },
});

/** Each step comes with its kind's title and its outcome's label, as the flow's editor words them. */
async function explained(store: Store, run: Run, conversation: Conversation, mailbox: Mailbox) {
  const { flow } = await compiledVersion(store, run.flowVersionId);
  const choices = await sortChoices(store, run, mailbox);
  const trace = traceByRequest(run.state).map((entry, position) => {
    const step = flow.steps.get(entry.step);
    return {
      ...entry,
      /** What a correction of this step may choose from. */
      categories: step && (step.kind.sorts ? [...choices.at(entry.step).keys()] : []),
      asked: step?.kind.sorts ? askedAt(run.state, position) : undefined,
      readsNote: step?.kind.answers === "by-model" || undefined,
      title: step?.kind.title,
      label: step?.exits.find(({ outcome }) => outcome === entry.outcome)?.label,
    };
  });
  const { path: _path, ...shown } = shownRun(run);
  const owed = isOwed(conversation, run);
  const decision = shownDecision(run);
  // Whoever closed the mail, or answered it from another program, settled what was open.
  const requests = decision?.requests.map((one) =>
    one.status === "open" && !owed ? { ...one, status: "settled" as const } : one,
  );
  return { ...shown, owed, decision: decision && requests ? { ...decision, requests } : null, trace };
}

function othersAmong(people: Address[], { address, settings }: Mailbox, recipient: string): string[] {
  const known = [recipient, address, ...settings.aliases, ...settings.groups];
  return [...new Set(people.map((person) => person.address))].filter(
    (other) => isAddress(other) && !isAmong(other, known),
  );
}

/** What a waiting draft said before a program began to change it, however many times that program saved. */
async function beforeAssistant(store: Store, { id, status, revision, author }: Draft) {
  if (status !== "pending" || revision === 1 || author.kind === "person") return null;
  const revisions = await store.db
    .select()
    .from(draftRevisions)
    .where(eq(draftRevisions.draftId, id))
    .orderBy(desc(draftRevisions.revision));
  return revisions.find((earlier) => earlier.author.kind === "person") ?? revisions.at(-1) ?? null;
}
