import { type Priority, raised, withTags } from "#engine/steps/triage.ts";
import type { Problem } from "#platform/base/errors.ts";
import type { Conversation } from "./schema.ts";

/** All that can happen to a conversation. */
export type ConversationEvent =
  | { type: "mail-filed"; receivedAt: number; snippet: string; name?: string }
  | ({ type: "mail-begun" } & Pick<Conversation, "address" | "subject" | "snippet">)
  | { type: "mail-arrived"; kind: "live" | "automated"; unseen: boolean }
  | { type: "answer-wanted"; messageId: string; receivedAt: number; unreadable?: Problem }
  | { type: "mail-erased"; messageIds: string[]; runIds: string[]; newest?: Pick<Conversation, "subject" | "snippet"> }
  | { type: "taken-up"; stillOwed?: string }
  | { type: "run-started"; runId: string; messageId: string }
  | { type: "answered"; messageId: string; at: number; automatic?: boolean }
  | { type: "handed-over" | "rejected"; reason: Problem }
  | { type: "requests-changed"; reason: Problem | null }
  | { type: "problem-found" | "minor-problem-found"; problem: Problem }
  | { type: "reopened"; messageId?: string; reason: Problem | null }
  | { type: "snoozed"; until: number | null }
  | { type: "assigned"; assigneeId: string | null }
  | { type: "tagged"; add?: string[]; remove?: string[] }
  | { type: "priority-chosen" | "priority-set-by-flow"; priority: Priority }
  | { type: "linked"; to: string | null }
  /** Mail was merged into it or split from it. Its address and mailbox never change by that. */
  | { type: "regrouped"; into: Partial<Omit<Conversation, "id" | "mailboxId" | "address">> }
  | { type: "undone"; before: Partial<Conversation> }
  | { type: "no-reply-needed" | "problem-solved" | "decided" | "closed" | "blocked" | "unblocked" | "seen" }
  | { type: "timer-set" | "targets-changed" }
  | { type: "draft-changed" | "run-moved" };

export const NOTHING_OWED = { owedSince: null, dueAt: null, warnAt: null };

/** What an event changes in a conversation. Its place follows from that, from its drafts and from its run. */
export function changesFor(conversation: Conversation, event: ConversationEvent): Partial<Conversation> {
  const { unanswered, owedSince } = conversation;
  const owesFirstReply = owedSince !== null && owedSince === conversation.openedAt;
  const opened = (id?: string) => ({ closed: false, unanswered: unanswered.length > 0 || !id ? unanswered : [id] });
  switch (event.type) {
    case "mail-filed":
      if (event.receivedAt < conversation.lastMessageAt) return {};
      return { lastMessageAt: event.receivedAt, snippet: event.snippet, name: event.name || conversation.name };
    case "mail-begun":
      return { address: event.address, subject: event.subject, snippet: event.snippet };
    case "mail-arrived":
      return { kind: event.kind, unseen: event.unseen };
    case "answer-wanted":
      return {
        unanswered: [...unanswered, event.messageId],
        waitingSince: unanswered.length > 0 ? conversation.waitingSince : event.receivedAt,
        snoozedUntil: null,
        closed: false,
        ...(conversation.kind === "live" && {
          openedAt: conversation.openedAt ?? event.receivedAt,
          owedSince: owedSince ?? event.receivedAt,
        }),
        ...(event.unreadable && { problem: event.unreadable, unreadable: true }),
      };
    case "mail-erased":
      return {
        unanswered: unanswered.filter((id) => !event.messageIds.includes(id)),
        runId: event.runIds.includes(conversation.runId ?? "") ? null : conversation.runId,
        ...event.newest,
      };
    case "taken-up":
      return { handOver: null, unanswered: event.stillOwed ? [event.stillOwed, ...unanswered] : unanswered };
    case "run-started":
      return { ...opened(event.messageId), runId: event.runId, handOver: null };
    case "answered": {
      // A reply settles the mail that it answers and all before it, but not what arrived while it was leaving.
      const left = unanswered.slice(unanswered.indexOf(event.messageId) + 1);
      return {
        unanswered: left,
        ...(left.length === 0 && { handOver: null, snoozedUntil: null }),
        ...(owesFirstReply && { firstReplyAt: event.at }),
        // Whether an automatic reply was the answer or an acknowledgement shows only in what the flow does next.
        ...(!event.automatic && (left.length > 0 ? { owedSince: owedSince && event.at } : NOTHING_OWED)),
      };
    }
    case "no-reply-needed":
      return { unanswered: [], ...NOTHING_OWED };
    case "timer-set":
      return unanswered.length > 0 ? {} : NOTHING_OWED;
    case "handed-over":
      return { handOver: event.reason, ...(owesFirstReply && { firstReplyAt: null }) };
    case "requests-changed":
      return event.reason ? { handOver: event.reason, closed: false } : { handOver: null, snoozedUntil: null };
    case "problem-found":
      return { problem: event.problem, snoozedUntil: null };
    case "minor-problem-found":
      return { problem: conversation.problem ?? event.problem };
    case "problem-solved":
      return { problem: null };
    // A snooze puts off one decision, and must not hide what follows it.
    case "decided":
      return { snoozedUntil: null };
    case "rejected":
      return { handOver: event.reason, snoozedUntil: null };
    case "closed":
      return {
        closed: true,
        unanswered: [],
        handOver: null,
        problem: null,
        unreadable: false,
        snoozedUntil: null,
        ...NOTHING_OWED,
      };
    case "reopened": {
      const neverAnswered = conversation.firstReplyAt === null ? conversation.openedAt : null;
      return { ...opened(event.messageId), handOver: event.reason, owedSince: owedSince ?? neverAnswered };
    }
    case "snoozed":
      return { snoozedUntil: event.until };
    case "assigned":
      return { assigneeId: event.assigneeId };
    case "tagged":
      return { tags: withTags(conversation.tags, event.add, event.remove) };
    case "priority-chosen":
      return { priority: event.priority, priorityChosen: true };
    case "priority-set-by-flow":
      return conversation.priorityChosen ? {} : { priority: raised(conversation.priority, event.priority) };
    case "blocked":
    case "unblocked":
      return { blocked: event.type === "blocked" };
    case "seen":
      return { unseen: false };
    case "linked":
      return { linkedTo: event.to };
    case "regrouped":
      return event.into;
    case "undone":
      return event.before;
    case "draft-changed":
    case "run-moved":
    case "targets-changed":
      return {};
  }
}

/** For a batch of arriving mail, whose conversations are put together in memory and then stored once. */
export function applyInMemory(conversation: Conversation, event: ConversationEvent): void {
  Object.assign(conversation, changesFor(conversation, event));
}
