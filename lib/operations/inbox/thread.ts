import { desc, eq } from "drizzle-orm";
import { z } from "zod";
import { clip } from "../../base/text.ts";
import { mailboxById, mailsById, runsById } from "../../db/rows.ts";
import { type Conversation, messages } from "../../db/schema/conversations.ts";
import { type Draft, draftRevisions, drafts } from "../../db/schema/drafts.ts";
import type { Mailbox } from "../../db/schema/mailboxes.ts";
import type { Run } from "../../db/schema/runs.ts";
import { internalNotes } from "../../db/schema/team.ts";
import { senderRuleFor } from "../../db/sender-rules.ts";
import type { Store } from "../../db/store.ts";
import { isAddress, isAmong } from "../../mail/address.ts";
import type { Mail } from "../../mail/mail.ts";
import { senderAddress } from "../../outbox/letter.ts";
import { compiledVersion } from "../../runs/versions.ts";
import { getAgentRequest } from "../agent/requests.ts";
import { defineOperation } from "../operation.ts";
import { describeFiles } from "./attachments.ts";
import { categoriesOf } from "./categories.ts";
import { viewOf, visibleConversation } from "./views.ts";

/** A body can run to megabytes. The whole of it is in the mail's source. */
const LONGEST_TEXT = 50_000;

export const getConversation = defineOperation({
  summary: "A conversation with its latest mail, its drafts, and the path that its latest run took.",
  scope: "read",
  route: "GET /conversations/:id",
  agents: true,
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
    const [run] = (await runsById(store, conversation.runId ? [conversation.runId] : [])).values();
    return {
      ...conversation,
      ...thread,
      view: viewOf(conversation),
      sample: mailbox.source === "sample",
      replyFrom: latest ? senderAddress(mailbox, latest.mail) : mailbox.address,
      /** Whom a reply to all adds. */
      others: latest ? othersIn(latest.mail, mailbox, conversation.address) : [],
      signature: mailbox.settings.signature,
      /** Pass it back with a decision, which is refused if more mail has come since. */
      latestMessageId: latest?.id,
      drafts: await Promise.all(
        proposed.map(async (draft) => ({ ...draft, previous: await beforeAssistant(store, draft) })),
      ),
      files: await describeFiles(
        store,
        proposed.flatMap(({ attachments }) => attachments),
      ),
      run: run ? await explained(store, run) : null,
      /** The tool call or question that its agent waits on. */
      request: run?.status === "asking" ? (await getAgentRequest.run({ conversationId: id }, call)).request : null,
      sender: await senderRuleFor(store, mailbox.id, conversation.address),
      notes:
        actor.kind === "agent"
          ? []
          : await store.db
              .select()
              .from(internalNotes)
              .where(eq(internalNotes.conversationId, id))
              .orderBy(internalNotes.id),
    };
  },
});

async function threadOf(store: Store, { id, unanswered }: Conversation, most: number) {
  const all = await store.db
    .select({ id: messages.id, direction: messages.direction, receivedAt: messages.receivedAt })
    .from(messages)
    .where(eq(messages.conversationId, id))
    .orderBy(messages.receivedAt, messages.id);
  const latestId = unanswered.at(-1) ?? all.findLast(({ direction }) => direction === "in")?.id;
  const wanted = all.filter((message, at) => at >= all.length - most || message.id === latestId);
  const mails = await mailsById(
    store,
    wanted.map((message) => message.id),
  );
  return {
    latest: mails.get(latestId ?? ""),
    earlierMessages: all.length - wanted.length,
    messages: wanted.flatMap((message) => {
      const row = mails.get(message.id);
      return row ? [{ ...message, ...readable(row.mail) }] : [];
    }),
  };
}

/** Each step comes with its kind's title and its outcome's label, as the flow's editor words them. */
async function explained(store: Store, { state, path: _path, ...run }: Run) {
  const { flow } = await compiledVersion(store, run.flowVersionId);
  const trace = state.trace.map((entry) => {
    const step = flow.steps.get(entry.step);
    return {
      ...entry,
      categories: step && categoriesOf(step),
      title: step?.kind.title,
      label: step?.exits.find(({ outcome }) => outcome === entry.outcome)?.label,
    };
  });
  return { ...run, trace };
}

function readable({ from, to, cc, subject, text, newText, hasHtml, attachments, automated, dmarc }: Mail) {
  const texts = {
    text: clip(text, LONGEST_TEXT),
    newText: clip(newText, LONGEST_TEXT),
    clipped: text.length > LONGEST_TEXT,
  };
  return { from, to, cc, subject, ...texts, hasHtml, attachments, automated, dmarc };
}

function othersIn({ to, cc }: Mail, { address, settings }: Mailbox, recipient: string): string[] {
  const known = [recipient, address, ...settings.aliases, ...settings.groups];
  return [...new Set([...to, ...cc].map((person) => person.address))].filter(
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
