import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { isOnInAny, switched } from "#core/mailboxes/mailbox-switch.ts";
import { defineSetting } from "#platform/db/settings.ts";
import type { Store } from "#platform/db/store.ts";
import { drafts } from "./schema.ts";
import { wakeSenders } from "./wake.ts";

const pause = defineSetting(
  "sending-pause",
  z.object({ on: z.boolean(), except: z.array(z.string()) }).default({ on: false, except: [] }),
);

/** Whether sending is paused in any of these mailboxes; with null, in any at all. */
export async function isPaused(store: Store, mailboxIds: string[] | null): Promise<boolean> {
  return (await readPause(store))(mailboxIds);
}

/** The same, for asking about many mailboxes one by one. */
export async function readPause(store: Store): Promise<(mailboxIds: string[] | null) => boolean> {
  const stored = await pause.get(store);
  return (mailboxIds) => isOnInAny(stored, mailboxIds);
}

/** Pauses or resumes these mailboxes; with null, all of them. */
export function pauseSending(store: Store, paused: boolean, mailboxIds: string[] | null): Promise<void> {
  return store.transaction(async () => {
    await pause.set(store, switched(await pause.get(store), paused, mailboxIds));
    if (paused) return;
    await wakeSenders(
      store,
      await store.db
        .select()
        .from(drafts)
        .where(and(eq(drafts.status, "approved"), eq(drafts.kind, "webhook"))),
    );
    await store.publish("outbox");
  }, "sending-pause");
}
