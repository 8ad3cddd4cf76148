import { and, eq, type SQL } from "drizzle-orm";
import { applyEvent } from "#core/conversations/apply.ts";
import { markSent } from "#core/conversations/by-hand.ts";
import { type FinalDecision, heldDecisions } from "#core/conversations/schema.ts";
import { undoably, undoLatest } from "#core/conversations/undo.ts";
import { UNDO_MS } from "#core/outbox/decide.ts";
import { decideRequest } from "#features/agent/agent-requests.ts";
import { isSortroomError, SortroomError } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { defineJob } from "#platform/jobs/jobs.ts";
import { undoRegrouping } from "./regroup/regrouping.ts";

interface Where {
  mailboxId: string;
  conversationId: string;
}

export const decisionDue = defineJob<Where & { id: string }>("decision-due");

/** Carries out at once a decision that can be undone afterwards. */
export function decideNow<Result>(store: Store, where: Where, by: Author, decide: () => Promise<Result>) {
  return undoably(store, where, by, () => requireNoneHeld(store, where.conversationId).then(decide));
}

/** For a decision that cannot. An `undoable` one is checked now, and carried out once the time to undo has passed. */
export async function makeDecision(
  store: Store,
  { mailboxId, conversationId }: Where,
  decision: FinalDecision,
  { by, undoable }: { by: Author; undoable?: boolean },
): Promise<void> {
  const act = async () => {
    await requireNoneHeld(store, conversationId);
    await carryOut(store, { mailboxId, conversationId }, decision, by);
  };
  if (!undoable) return store.transaction(act, mailboxId);
  await rehearse(store, act, mailboxId);
  await store.transaction(async () => {
    await requireNoneHeld(store, conversationId);
    const held = { id: newId(), mailboxId, conversationId };
    await store.insertAll(heldDecisions, [{ ...held, decidedBy: by, decision }]);
    await decisionDue.enqueue(store, held, Date.now() + UNDO_MS);
    await applyEvent(store, held, { type: "draft-changed" });
  }, mailboxId);
}

/** Returns the conversation to go back to, which after a split is the one that was there before. */
export async function undoDecision(store: Store, where: Where, by: Author, draftId?: string): Promise<string> {
  const { mailboxId, conversationId } = where;
  if (!draftId && (await release(store, where))) return conversationId;
  const remaining = draftId ? undefined : await undoRegrouping(store, mailboxId, conversationId, by);
  if (remaining) return remaining;
  if (remaining === undefined && (await undoLatest(store, where, by, draftId))) return conversationId;
  throw nothingToUndo();
}

export function nothingToUndo() {
  return new SortroomError("conflict", {
    code: "nothing-to-undo",
    message: "It is too late to take that decision back.",
    remedy: "Open the conversation to see where it stands.",
  });
}

/** If the conversation has changed meanwhile, the decision lapses and the conversation comes back into view. */
export async function carryOutHeld(store: Store, { id, ...where }: Where & { id: string }): Promise<void> {
  const same = eq(heldDecisions.id, id);
  try {
    await store.transaction(async () => {
      const held = await release(store, where, same);
      if (held) await carryOut(store, held, held.decision, held.decidedBy);
    }, where.mailboxId);
  } catch (error) {
    if (!isSortroomError(error) || error.kind === "unavailable") throw error;
    await release(store, where, same);
  }
}

async function carryOut(store: Store, where: Where, decision: FinalDecision, by: Author) {
  if (decision.type === "call" || decision.type === "answer") await decideRequest(store, decision, by);
  else if (decision.type === "mark-sent") await markSent(store, decision, by);
  await applyEvent(store, where, { type: "decided" });
}

const ROLL_BACK = new Error("It was only a rehearsal.");

/** Fails as the work would, and keeps none of it. */
async function rehearse(store: Store, work: () => Promise<void>, lock: string) {
  try {
    await store.transaction(() => work().then(() => Promise.reject(ROLL_BACK)), lock);
  } catch (error) {
    if (error !== ROLL_BACK) throw error;
  }
}

function release(store: Store, { mailboxId, conversationId }: Where, only?: SQL) {
  return store.transaction(async () => {
    const [held] = await store.db
      .delete(heldDecisions)
      .where(and(eq(heldDecisions.conversationId, conversationId), only))
      .returning();
    if (held) await applyEvent(store, held, { type: "draft-changed" });
    return held;
  }, mailboxId);
}

async function requireNoneHeld(store: Store, conversationId: string) {
  const [held] = await store.db.select().from(heldDecisions).where(eq(heldDecisions.conversationId, conversationId));
  if (!held) return;
  throw new SortroomError("conflict", {
    code: "decision-held",
    message: `${held.decidedBy.name} has just decided this.`,
    remedy: "Open the conversation in a few seconds to see where it stands.",
    values: { by: held.decidedBy.name },
  });
}
