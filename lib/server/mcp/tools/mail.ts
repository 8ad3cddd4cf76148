import { z } from "zod";
import type { Draft, DraftStatus } from "#core/outbox/schema.ts";
import { untrusted } from "#engine/mail/for-models.ts";
import { notFound } from "#platform/base/errors.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import type { OutputOf } from "#server/operations/perform.ts";
import { CAUTION, fenced, PAGE_ITEMS, pageOfText, reasonOf, timeOf } from "./concise.ts";
import { cursor, defineTool, optionalText } from "./tool.ts";

const MAILS_A_PAGE = 3;
const SHOWN_OF_A_MAIL = 2500;
const MOST_COUNTED = 1000;

export const listWaiting = defineTool({
  name: "list_waiting",
  description:
    "Counts what waits for people now, and lists one place, by default approval. In all tools, pass `next` as cursor for more.",
  scope: "read",
  input: { place: z.enum(["approval", "person", "problem", "waiting", "snoozed"]).default("approval"), cursor },
  async run({ place, cursor }, { perform, url }) {
    const { counts, mailboxes, sendingPaused } = await perform("getStatus", {});
    const page = await perform("listConversations", { place, cursor, limit: PAGE_ITEMS, countUpTo: MOST_COUNTED });
    const states = mailboxes.map(({ address, healthy }) => ({ address, syncing: healthy }));
    return { counts, sendingPaused, mailboxes: states, ...listOf(page), link: `${url}/inbox?place=${place}` };
  },
});

export const searchMail = defineTool({
  name: "search_mail",
  description: "Finds stored conversations, newest first, by plain words or a correspondent's address.",
  scope: "read",
  input: { q: optionalText, address: optionalText, days: z.int().optional(), cursor },
  run: async (input, { perform }) =>
    listOf(await perform("listConversations", { ...input, limit: PAGE_ITEMS, countUpTo: MOST_COUNTED })),
});

export const readConversation = defineTool({
  name: "read_conversation",
  description:
    "Reads a conversation's newest mails and drafts as stored. Only status `sent` means sent. Give `mail` for one mail's whole text.",
  scope: "read",
  input: { conversation: z.string(), mail: optionalText, cursor },
  async run({ conversation: id, mail, cursor }, { perform, url }) {
    const skipped = Math.min(Math.max(0, Math.trunc(Number(cursor)) || 0), 9000);
    const found = await perform("getConversation", { id, mails: mail ? 1000 : skipped + MAILS_A_PAGE });
    if (mail) {
      const one = found.messages.find((message) => message.id === mail);
      if (!one) throw notFound("mail");
      const { text, next } = pageOfText(one.text, cursor);
      return { ...CAUTION, mail, text: untrusted(text), next };
    }
    const { messages, earlierMessages, run, request } = found;
    const shown = messages.slice(-skipped - MAILS_A_PAGE, skipped ? -skipped : undefined);
    const more = messages.length + earlierMessages > skipped + MAILS_A_PAGE;
    const thread = { ...CAUTION, mails: shown.map(mailOf), next: more ? String(skipped + MAILS_A_PAGE) : undefined };
    if (skipped) return thread;
    return {
      ...thread,
      conversation: id,
      place: found.view,
      why: reasonOf(found.problem ?? found.handOver),
      latestMail: found.latestMessageId,
      drafts: found.drafts.slice(-3).map(draftOf),
      asksPerson: fenced(request && (request.kind === "question" ? request.question : `May it call ${request.name}?`)),
      run: run && { id: run.id, flow: run.flowId, status: run.status, category: run.category, rung: run.rung },
      link: linkTo(url, id),
    };
  },
});

export const saveReplyDraft = defineTool({
  name: "save_reply_draft",
  description:
    "Saves a reply for a person to approve. Pass the latestMail that you read, and `replaces` if a draft waits. Confirms the stored draft; never sends, nor replaces a person's edit.",
  scope: "draft",
  input: {
    conversation: z.string(),
    latestMail: z.string(),
    text: z.string().describe("Plain text, no signature"),
    replaces: z.object({ id: z.string(), revision: z.int() }).optional(),
  },
  async run({ conversation: id, latestMail, ...reply }, { perform, url }) {
    const draft = await perform("proposeReply", { id, latestMessageId: latestMail, ...reply });
    const same = draft.text === reply.text.trim();
    const outcome = `Saved as draft ${draft.id}${same ? "" : ", and changed since"}. ${STANDING[draft.status]}`;
    return { outcome, ...CAUTION, draft: draftOf(draft), link: linkTo(url, id) };
  },
});

/** A repeated save can find its draft in any state. */
const STANDING: Record<DraftStatus, string> = {
  pending: "It is not sent, and waits for a person's approval.",
  approved: "A person has approved it. It is not sent yet.",
  sending: "A person has approved it, and the mail server has not answered yet.",
  sent: "A person approved it, and the mail server accepted it.",
  stale: "The conversation has moved on, so it will not be sent.",
  rejected: "A person rejected it, so it will not be sent.",
  failed: "Sending it failed. It waits for a person.",
  unknown: "Nobody knows whether it arrived. It waits for a person.",
};

const linkTo = (url: string, conversationId: string) => `${url}/inbox?conversation=${conversationId}`;

function listOf({ items, total, next }: OutputOf<"listConversations">) {
  return {
    ...CAUTION,
    items: items.map(({ id, view, lastMessageAt, category, name, address, subject, snippet }) => ({
      conversation: id,
      place: view,
      at: timeOf(lastMessageAt),
      category: category ?? undefined,
      mail: fenced(`${clip(name, 60)} <${address}> | ${clip(subject, 120)} | ${clip(snippet, 120)}`),
    })),
    total: total < MOST_COUNTED ? total : `${MOST_COUNTED} or more`,
    next: next ?? undefined,
  };
}

function mailOf(mail: OutputOf<"getConversation">["messages"][number]) {
  const { id, direction, receivedAt, from, subject, text, newText, attachments, automated } = mail;
  const files = attachments.map(({ name }) => name).join(", ");
  const head = [
    from && `From: ${from.name} <${from.address}>`,
    `Subject: ${subject}`,
    files && `Attachments: ${files}`,
  ];
  const body = clip(newText.trim() || text.trim(), SHOWN_OF_A_MAIL);
  return {
    id,
    direction,
    at: timeOf(receivedAt),
    automated: automated ? true : undefined,
    text: untrusted([...head.flatMap((line) => (line ? oneLine(clip(line, 300)) : [])), "", body].join("\n")),
    /** Quoted text and whatever is past the limit are left for a call with `mail`. */
    shortened: body !== text.trim() || undefined,
  };
}

function draftOf({ id, revision, kind, status, author, origins, to, cc, subject, text, problem }: Draft) {
  const open = status === "pending";
  return {
    ...{ id, revision, kind, status },
    author: author.name,
    editedByPerson: origins.includes("person") || undefined,
    why: reasonOf(problem),
    // A webhook's address and body can hold a key.
    envelope: kind === "webhook" ? undefined : fenced({ to, cc: cc.length > 0 ? cc : undefined, subject }),
    text: kind === "webhook" ? undefined : fenced(text, open ? 20_000 : 300),
  };
}
