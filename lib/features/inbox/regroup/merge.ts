import { applyEvents } from "#core/conversations/apply.ts";
import type { ConversationEvent } from "#core/conversations/events.ts";
import type { Conversation } from "#core/conversations/schema.ts";
import { isLive } from "#core/runs/moves.ts";
import { isOwed } from "#core/runs/requests.ts";
import { raised, withTags } from "#engine/steps/triage.ts";
import { conflict, invalid, type Problem } from "#platform/base/errors.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { mayMerge } from "./may-merge.ts";
import { atRest, emptyInto, record, regrouping, type Whole, withdraw } from "./regrouping.ts";

/** Moves one conversation into another with the same address. What is open in only one of them goes on as it was. */
export function merge(store: Store, into: Conversation, otherId: string, by: Author): Promise<void> {
  return regrouping(store, into.mailboxId, async () => {
    const both = [await atRest(store, into.id), await atRest(store, otherId)] as const;
    const [kept, other] = both;
    if (!mayMerge(kept, other))
      throw invalid(
        "cannot-merge",
        "Only two conversations with the same person's address, in the same mailbox, can be merged.",
        "Link them instead: people then see both, and each keeps its own replies and data.",
      );
    // Until its first mail has left, a conversation's address can still be changed.
    if (both.some(({ mails }) => mails.length === 0))
      throw conflict(
        "nothing-to-merge",
        "One of the conversations holds no mail yet.",
        "Send its first mail, or discard it.",
      );

    const newest = newestOf(kept) >= newestOf(other) ? kept : other;
    const open = both.filter(isOpen);
    const [lead = newest] = open.length === 1 ? open : [];
    // What a flow does after a wait assumes that they have not written since.
    const overtaken = lead !== newest && lead.run && isLive(lead.run) && lead.run.halt.type === "wait";
    const anew = open.length > 1 || overtaken;
    const withdrawn = [];
    if (anew) for (const one of open) withdrawn.push(await withdraw(store, one, STALE));

    const merged = await emptyInto(store, other.conversation, kept.id);
    const events: ConversationEvent[] = [{ type: "regrouped", into: joined(kept, other, lead, newest) }];
    if (anew) events.push({ type: "regrouped", into: toAnswerTogether(open) }, { type: "handed-over", reason: MERGED });
    await applyEvents(
      store,
      events.map((event) => [kept.conversation, event]),
    );
    await record(store, { kept: kept.conversation, merged, withdrawn }, by);
  });
}

const newestOf = ({ mails }: Whole) => {
  const last = mails.findLast(({ direction }) => direction === "in");
  return `${String(last?.receivedAt ?? 0).padStart(16, "0")} ${last?.id}`;
};

function isOpen({ unanswered, handOver, run, drafts }: Whole): boolean {
  const unsent = drafts.some(({ kind, status }) => kind === "reply" && (status === "pending" || status === "failed"));
  return unanswered.length > 0 || handOver !== null || unsent || (run !== undefined && isLive(run));
}

function joined(kept: Whole, other: Whole, lead: Whole, newest: Whole): Partial<Conversation> {
  const { unanswered, handOver, runId, closed, snoozedUntil, waitingSince, owedSince, dueAt, warnAt } = lead;
  const { openedAt, firstDueAt, firstReplyAt } =
    (other.openedAt ?? Infinity) < (kept.openedAt ?? Infinity) ? other : kept;
  return {
    ...{ unanswered, handOver, runId, closed, snoozedUntil, waitingSince, owedSince, dueAt, warnAt },
    ...{ openedAt, firstDueAt, firstReplyAt },
    kind: other.kind === "live" ? "live" : kept.kind,
    name: newest.name || kept.name,
    snippet: newest.snippet,
    lastMessageAt: Math.max(kept.lastMessageAt, other.lastMessageAt),
    problem: kept.problem ?? other.problem,
    unreadable: kept.unreadable || other.unreadable,
    blocked: kept.blocked || other.blocked,
    linkedTo: [kept.linkedTo, other.linkedTo].find((id) => id && id !== kept.id && id !== other.id) ?? null,
    assigneeId: kept.assigneeId ?? other.assigneeId,
    tags: withTags(kept.tags, other.tags, [], Infinity),
    priority: other.priority === "normal" ? kept.priority : raised(kept.priority, other.priority),
    priorityChosen: kept.priorityChosen || other.priorityChosen,
  };
}

/** A half-answered mail counts as unanswered again, since its open requests were known only to its own run. */
function toAnswerTogether(open: Whole[]): Partial<Conversation> {
  const owed = open.flatMap(({ conversation, run }) => [
    ...conversation.unanswered,
    ...(run && isOwed(conversation, run) ? [run.messageId] : []),
  ]);
  const mails = open
    .flatMap((one) => one.mails.filter(({ id }) => owed.includes(id)))
    .sort((one, other) => one.receivedAt - other.receivedAt || (one.id < other.id ? -1 : 1));
  const [longest] = open.toSorted((one, other) => (one.owedSince ?? Infinity) - (other.owedSince ?? Infinity));
  const last = open.find((one) => one.mails.some(({ id }) => id === mails.at(-1)?.id));
  return {
    unanswered: mails.map(({ id }) => id),
    ...(last && { runId: last.runId }),
    ...(longest && { owedSince: longest.owedSince, dueAt: longest.dueAt, warnAt: longest.warnAt }),
    waitingSince: Math.min(...open.map(({ waitingSince }) => waitingSince)),
    snoozedUntil: null,
    closed: false,
  };
}

const STALE: Problem = {
  code: "stale-merged",
  message: "Another conversation was merged with this one after it was drafted.",
  remedy: "Answer the two together.",
};
const MERGED: Problem = {
  code: "merged",
  message: "Two conversations were merged, so one reply should answer both.",
  remedy: "Write the reply yourself, redo it, or close it.",
};
