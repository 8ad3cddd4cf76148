import { eq } from "drizzle-orm";
import type { Triage } from "#engine/steps/triage.ts";
import { shortHash } from "#platform/base/hash.ts";
import type { Store } from "#platform/db/store.ts";
import type { Target } from "./apply.ts";
import { assigneeOf, assignees } from "./assignees.ts";
import type { ConversationEvent } from "./events.ts";
import { assignmentTurns, type Conversation } from "./schema.ts";

export type Assignment = NonNullable<Triage["assign"]> & { conversation: Conversation };

/**
 * Picks a person for each conversation. Call it under the mailbox's lock: the turn is stored with the mail, so neither a
 * restart nor a second worker can repeat or skip one. Those who cannot decide on the mailbox's mail are passed over.
 */
export async function takeTurns(store: Store, mailboxId: string, wanted: Assignment[]) {
  const events: [Target, ConversationEvent][] = [];
  if (wanted.length === 0) return events;
  const everybody = await assignees(store);
  const able = everybody.filter(({ id }) => assigneeOf({ assigneeId: id, mailboxId }, everybody));
  const stored = await store.db.select().from(assignmentTurns).where(eq(assignmentTurns.mailboxId, mailboxId));
  const turns = new Map<string, string>();
  const holders = new Map<string, string>();

  for (const { conversation, to, reassign } of wanted) {
    const circle = able
      .filter(({ email }) => to.length === 0 || to.includes(email.toLowerCase()))
      .map(({ id }) => id)
      .sort();
    const holder = holders.get(conversation.id) ?? assigneeOf(conversation, everybody);
    if (holder && (!reassign || circle.includes(holder))) continue;
    const among = shortHash(to.toSorted().join());
    const last = turns.get(among) ?? stored.find((turn) => turn.among === among)?.lastId ?? "";
    const assigneeId = circle.find((id) => id > last) ?? circle[0];
    if (!assigneeId) continue;
    if (to.length !== 1) turns.set(among, assigneeId);
    holders.set(conversation.id, assigneeId);
    events.push([conversation, { type: "assigned", assigneeId }]);
  }
  for (const [among, lastId] of turns) {
    await store.db
      .insert(assignmentTurns)
      .values({ mailboxId, among, lastId })
      .onConflictDoUpdate({ target: [assignmentTurns.mailboxId, assignmentTurns.among], set: { lastId } });
  }
  return events;
}
