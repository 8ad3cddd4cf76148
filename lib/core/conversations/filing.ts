import { DRAFT_HEADER } from "#core/outbox/letter.ts";
import { concernsNotice } from "#core/outbox/notice.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { newId } from "#platform/base/id.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import type { Copy } from "./copies.ts";
import { applyInMemory } from "./events.ts";
import type { Conversation, Message } from "./schema.ts";
import type { Threads } from "./threads.ts";

/** What a batch did to one conversation. */
export interface Filed {
  conversation: Conversation;
  isNew: boolean;
  /** The newest mail that needs a run. */
  latest?: Message;
  /** That mail may be one that came before. */
  maybeCopy?: boolean;
  answeredElsewhere?: boolean;
}

/** Puts each mail of a batch in its conversation, in memory. */
export function fileCopies(
  mailboxId: string,
  copies: Copy[],
  threads: Threads,
  blocked: Set<string>,
): { rows: Message[]; filed: Filed[] } {
  const filed = new Map<string, Filed>();
  const rows = copies.map((copy) => {
    const { mail, direction, history, receivedAt, problem } = copy;
    const received = direction === "in";
    const parties = received ? [mail.replyTo ?? { name: "", address: "" }] : [...mail.to, ...mail.cc];
    const address = parties[0]?.address ?? "";
    // A robot's mail stands alone: it is no answer, and makes no draft stale.
    const runless = blocked.has(address) || concernsNotice(mail);
    const robot = received ? mail.automated !== null || runless : isAbsenceNotice(mail);
    const reply = received && !robot ? threads.replyTo(mail, address) : undefined;
    const parent =
      robot || !address
        ? undefined
        : threads.parentOf(
            mail,
            parties.map((party) => party.address),
          );
    const original = copy.altered === "surely" ? threads.originalOf(mail, address) : undefined;
    const answerable = copy.copyIn === "" && !robot && address !== "";
    const linkedTo = (copy.copyIn === "" && !runless && threads.branchedFrom(mail, address)) || null;
    const joined =
      threads.conversationOf(original ?? parent ?? reply) ?? (answerable ? threads.continuedBy(copy) : undefined);

    const conversation = joined ?? { ...emptyConversation(mailboxId, copy, parties[0]), linkedTo };
    const entry = filed.get(conversation.id) ?? { conversation, isNew: !joined };
    filed.set(conversation.id, entry);
    const message: Message = {
      id: newId(),
      mailboxId,
      conversationId: conversation.id,
      direction,
      fingerprint: mail.fingerprint,
      copyIn: copy.copyIn,
      messageId: mail.messageId,
      inReplyTo: received || robot ? null : (mail.references.at(-1) ?? null),
      address: conversation.address,
      from: mail.from?.address ?? "",
      subject: mail.subject,
      history,
      receivedAt,
      location: copy.location,
      mail,
      source: copy.source,
    };
    const isNews = received && !history && !original;
    if (isNews)
      applyInMemory(conversation, {
        type: "mail-arrived",
        kind: robot ? "automated" : "live",
        unseen: robot && !runless,
      });
    threads.add(message, conversation);
    if (original) return message;

    if (received)
      applyInMemory(conversation, { type: "mail-filed", receivedAt, snippet: snippetOf(mail), name: parties[0]?.name });
    if (history) return message;
    if (reply) answerThrough(entry, receivedAt, conversation.unanswered.at(-1));
    else if (!received && parent) answerThrough(entry, receivedAt, parent.id);
    else if (copy.copyIn === "" && !runless) {
      applyInMemory(conversation, { type: "answer-wanted", messageId: message.id, receivedAt, unreadable: problem });
      entry.latest = message;
      entry.maybeCopy = copy.altered === "maybe";
    }
    return message;
  });
  return { rows, filed: [...filed.values()] };
}

/** A colleague answered the open mails up to this one from another client. */
function answerThrough(entry: Filed, at: number, messageId = "") {
  const { conversation } = entry;
  applyInMemory(conversation, { type: "answered", messageId, at });
  entry.answeredElsewhere = true;
  if (conversation.unanswered.length === 0) entry.latest = undefined;
}

function emptyConversation(
  mailboxId: string,
  { mail, receivedAt }: Copy,
  party: Mail["replyTo"] | undefined,
): Conversation {
  return {
    id: newId(),
    mailboxId,
    address: party?.address ?? "",
    name: party?.name ?? "",
    subject: mail.subject,
    snippet: "",
    kind: "history",
    place: "history",
    unanswered: [],
    handOver: null,
    problem: null,
    runId: null,
    linkedTo: null,
    unseen: false,
    blocked: false,
    unreadable: false,
    closed: false,
    assigneeId: null,
    snoozedUntil: null,
    waitingSince: receivedAt,
    lastMessageAt: receivedAt,
    tags: [],
    priority: "normal",
    priorityChosen: false,
    urgency: 0,
    owedSince: null,
    dueAt: null,
    warnAt: null,
    openedAt: null,
    firstDueAt: null,
    firstReplyAt: null,
    settledAt: null,
  };
}

export function snippetOf({ newText, text }: Mail): string {
  return clip(oneLine((newText || text).slice(0, 300)), 160);
}

/** The provider's own out-of-office reply, found in Sent, answers nothing. */
export function isAbsenceNotice({ headers }: Mail): boolean {
  return (
    headers.some(([name, value]) => name === "auto-submitted" && !/^no\b/i.test(value)) &&
    !headers.some(([name]) => name === DRAFT_HEADER)
  );
}
