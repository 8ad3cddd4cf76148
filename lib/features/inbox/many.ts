import { and, eq, inArray } from "drizzle-orm";
import { applyEvents } from "#core/conversations/apply.ts";
import { assigneeOf, assignees } from "#core/conversations/assignees.ts";
import { closeConversation, rejectProposal } from "#core/conversations/by-hand.ts";
import type { ConversationEvent } from "#core/conversations/events.ts";
import { barredFromFlows } from "#core/conversations/for-people.ts";
import { conversationsById } from "#core/conversations/rows.ts";
import { type Conversation, conversations, undoRecords } from "#core/conversations/schema.ts";
import { undoAll, undoablyAll, withdrawRecords } from "#core/conversations/undo.ts";
import { workedOn } from "#core/conversations/untouched.ts";
import { sees } from "#core/operations/actor.ts";
import { type Call, visibleTo } from "#core/operations/operation.ts";
import { drafts } from "#core/outbox/schema.ts";
import { rerun } from "#core/runs/rerun.ts";
import type { PortsFor } from "#core/runs/scope.ts";
import { MOST_TAGS, withTags } from "#engine/steps/triage.ts";
import { shortHash } from "#platform/base/hash.ts";
import { newId } from "#platform/base/id.ts";
import { chunksOf } from "#platform/base/lists.ts";
import { MINUTE, SECOND } from "#platform/base/time.ts";
import { among, columns } from "#platform/db/query.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { defineJob } from "#platform/jobs/jobs.ts";
import { forgetOutage } from "#platform/models/models.ts";
import { nothingToUndo } from "./held-decisions.ts";
import { cannotSnooze, type TagChange, tagEvents } from "./operations/team.ts";
import { SNOOZABLE } from "./operations/views.ts";

export type Action =
  | { type: "close" | "reject" | "rerun" }
  | { type: "assign"; assigneeId: string | null }
  | { type: "snooze"; until: number | null }
  | ({ type: "tag" } & TagChange);

/** Why a conversation was passed over: mail has come, somebody is at work on it, or the action does not fit it. */
type Reason = "changed" | "inHand" | "unfit";

type Where = Pick<Conversation, "id" | "mailboxId">;

/** One transaction's worth. Pages and other mail get their turn between two. */
const AT_ONCE = 25;
/** Long enough for the first of thousands to be still undoable when the last is done. */
const UNDOABLE_FOR = 10 * MINUTE;
/** A run can send mail and pay a model, so it is undone by never beginning. */
const RERUN_AFTER = 15 * SECOND;

export const rerunDue = defineJob<{ bulkId: string; by: Author }>("rerun-many");

/** Changes whenever mail arrives in a conversation. */
export function markOf({
  lastMessageAt,
  unanswered,
  runId,
}: Pick<Conversation, "lastMessageAt" | "unanswered" | "runId">) {
  return shortHash(`${lastMessageAt} ${unanswered.at(-1)} ${runId}`);
}

export async function decideMany(chosen: { id: string; seen: string }[], action: Action, call: Call) {
  const { store, actor, author } = call;
  if (action.type === "snooze" && action.until !== null && action.until <= Date.now()) throw cannotSnooze();
  const seen = new Map(chosen.map(({ id, seen }) => [id, seen]));
  const found = await store.db
    .select(columns(conversations, "id", "mailboxId"))
    .from(conversations)
    .where(and(among(conversations.id, chosen), visibleTo(actor, conversations.mailboxId)));
  const bulkId = newId();
  const skipped: Record<Reason, number> = { changed: 0, inHand: 0, unfit: seen.size - found.length };
  let done = 0;
  await inTurns(store, found, async (ids) => {
    const current = [...(await conversationsById(store, ids)).values()];
    const whyNot = await obstacles(store, current, action, seen);
    const able = current.filter((conversation) => {
      const reason = whyNot(conversation);
      if (reason) skipped[reason]++;
      return !reason;
    });
    const bulk = { bulkId, expiresAt: Date.now() + UNDOABLE_FOR };
    await undoablyAll(store, able, author, () => carryOut(store, able, action, author), bulk);
    done += able.length;
  });
  if (action.type === "rerun" && done > 0)
    await rerunDue.enqueue(store, { bulkId, by: author }, Date.now() + RERUN_AFTER);
  return { id: bulkId, done, skipped };
}

export async function undoMany(bulkId: string, { store, actor, author }: Call) {
  const found = await decidedIn(store, bulkId);
  let undone = 0;
  await inTurns(
    store,
    found.filter(({ mailboxId }) => sees(actor, mailboxId)),
    async (ids) => {
      undone += await undoAll(store, ids, author, (record) => record.bulkId === bulkId);
    },
  );
  if (undone === 0) throw nothingToUndo();
  return { undone };
}

/** Runs again those that have been neither taken back nor changed. */
export async function rerunMany(store: Store, { bulkId, by }: { bulkId: string; by: Author }, portsFor: PortsFor) {
  const found = await decidedIn(store, bulkId);
  if (found.length > 0) await forgetOutage(store);
  await inTurns(store, found, async (ids) => {
    const unchanged = await withdrawRecords(store, ids, by, (record) => record.bulkId === bulkId);
    await rerun(
      store,
      unchanged.map(({ conversation }) => conversation),
      portsFor,
    );
  });
}

async function obstacles(store: Store, all: Conversation[], action: Action, seen: Map<string, string>) {
  const ids = all.map(({ id }) => id);
  const forPeople = await barredFromFlows(store, action.type === "rerun" ? all : []);
  const people = action.type === "assign" ? await assignees(store) : [];
  const discards = action.type === "close" || action.type === "reject" || action.type === "rerun";
  const inHand = discards ? await workedOn(store, ids) : new Set();
  const drafted = new Set(
    (action.type === "reject" ? await pendingIn(store, ids) : []).map((one) => one.conversationId),
  );
  function fits({ id, mailboxId, place, unanswered, runId, tags }: Conversation): boolean {
    switch (action.type) {
      case "close":
        return place !== "done" && place !== "history" && (place !== "automated" || unanswered.length > 0);
      case "reject":
        return drafted.has(id);
      case "rerun":
        return ["approval", "waiting", "person"].includes(place) && (runId !== null || unanswered.length > 0);
      case "snooze":
        return SNOOZABLE.includes(place);
      case "assign":
        return assigneeOf({ assigneeId: action.assigneeId, mailboxId }, people) === action.assigneeId;
      case "tag":
        return withTags(tags, action.add, action.remove, Infinity).length <= MOST_TAGS;
    }
  }
  return (conversation: Conversation): Reason | undefined => {
    if ((discards || action.type === "snooze") && markOf(conversation) !== seen.get(conversation.id)) return "changed";
    if (inHand.has(conversation.id)) return "inHand";
    return fits(conversation) && !forPeople.has(conversation.id) ? undefined : "unfit";
  };
}

async function carryOut(store: Store, all: Conversation[], action: Action, by: Author): Promise<void> {
  const apply = (...events: ConversationEvent[]) =>
    applyEvents(
      store,
      all.flatMap((conversation) => events.map((event): [Conversation, ConversationEvent] => [conversation, event])),
    );
  if (action.type === "assign") await apply({ type: "assigned", assigneeId: action.assigneeId });
  if (action.type === "snooze") await apply({ type: "snoozed", until: action.until });
  if (action.type === "tag") await apply(...tagEvents(action));
  if (action.type === "close") for (const { id } of all) await closeConversation(store, { id }, by);
  if (action.type === "reject") for (const draft of await pendingIn(store, all)) await rejectProposal(store, draft, by);
}

async function pendingIn(store: Store, ids: (string | Where)[]) {
  const all = await store.db
    .select(columns(drafts, "id", "revision", "status", "conversationId"))
    .from(drafts)
    .where(among(drafts.conversationId, ids));
  // Sifted here, or SQLite would search by status, through every waiting draft.
  return all.filter(({ status }) => status === "pending");
}

function decidedIn(store: Store, bulkId: string): Promise<Where[]> {
  const recorded = store.db
    .select({ id: undoRecords.conversationId })
    .from(undoRecords)
    .where(eq(undoRecords.bulkId, bulkId));
  return store.db
    .select(columns(conversations, "id", "mailboxId"))
    .from(conversations)
    .where(inArray(conversations.id, recorded));
}

async function inTurns(store: Store, all: Where[], work: (ids: string[]) => Promise<void>) {
  for (const [mailboxId, theirs] of Map.groupBy(all, (one) => one.mailboxId)) {
    for (const some of chunksOf(theirs, AT_ONCE))
      await store.transaction(() => work(some.map(({ id }) => id)), mailboxId);
  }
}
