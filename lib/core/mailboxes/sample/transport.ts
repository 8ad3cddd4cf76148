import { eq } from "drizzle-orm";
import { dueDrafts, nextSendAt } from "#core/outbox/due.ts";
import { playOut } from "#core/outbox/sample-sender.ts";
import { mailboxTasks } from "#core/runs/schema.ts";
import { startPump } from "#platform/base/pump.ts";
import { MINUTE } from "#platform/base/time.ts";
import type { Transport } from "../transport.ts";

/** It has no server: no more mail comes, approved drafts are played out, and changes to the mailbox are dropped. */
export const sampleTransport: Transport = (store, { id: mailboxId }) => {
  const pump = startPump("sample transport", async () => {
    await store.transaction(async () => {
      await playOut(store, await dueDrafts(store, mailboxId, 100));
      await store.db.delete(mailboxTasks).where(eq(mailboxTasks.mailboxId, mailboxId));
    }, mailboxId);
    return Math.min(MINUTE, ((await nextSendAt(store, mailboxId)) ?? Number.POSITIVE_INFINITY) - Date.now());
  });
  const unsubscribe = store.subscribe("outbox", (id = mailboxId) => id === mailboxId && pump.wake());
  return () => {
    unsubscribe();
    return pump.stop();
  };
};
