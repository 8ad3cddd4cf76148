import { eq } from "drizzle-orm";
import { placeConversations } from "#core/conversations/places.ts";
import { startPump } from "#platform/base/pump.ts";
import { MINUTE } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { dueDrafts, nextSendAt } from "./due.ts";
import { draftSettled } from "./jobs.ts";
import { markAnswered } from "./outcomes.ts";
import { type Draft, drafts } from "./schema.ts";

const problem = {
  code: "sample-not-sent",
  message: "This is sample mail, so nothing was sent.",
  remedy: "Connect a mailbox to send real replies.",
};

/** A sample's draft that is as good as sent. */
export function isPlayedOut({ status, sendAt }: Draft): boolean {
  return status === "approved" && sendAt === null;
}

/** Closes the sample mailbox's approved drafts. They never become `sent`, because no server took them. */
export function startSampleSender(store: Store, mailboxId: string): () => Promise<void> {
  const pump = startPump("sample sender", async () => {
    await store.transaction(async () => {
      const due = await dueDrafts(store, mailboxId, 100);
      for (const { id } of due) await store.db.update(drafts).set({ sendAt: null, problem }).where(eq(drafts.id, id));
      await markAnswered(
        store,
        due.filter(({ kind }) => kind === "reply"),
      );
      await draftSettled.enqueueAll(
        store,
        due.map(({ id }) => ({ payload: { draftId: id } })),
      );
      await placeConversations(
        store,
        mailboxId,
        due.map(({ conversationId }) => conversationId),
      );
    }, mailboxId);
    return Math.min(MINUTE, ((await nextSendAt(store, mailboxId)) ?? Number.POSITIVE_INFINITY) - Date.now());
  });
  const unsubscribe = store.subscribe("outbox", (id = mailboxId) => id === mailboxId && pump.wake());
  return () => {
    unsubscribe();
    return pump.stop();
  };
}
