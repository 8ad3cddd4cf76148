import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { drafts } from "../db/schema/drafts.ts";
import { defineSetting } from "../db/settings.ts";
import type { Store } from "../db/store.ts";
import { wakeSenders } from "./wake.ts";

export const sendingPaused = defineSetting("sending-paused", z.boolean().default(false));

export function pauseSending(store: Store, paused: boolean): Promise<void> {
  return store.transaction(async () => {
    await sendingPaused.set(store, paused);
    if (paused) return;
    await wakeSenders(
      store,
      await store.db
        .select()
        .from(drafts)
        .where(and(eq(drafts.status, "approved"), eq(drafts.kind, "webhook"))),
    );
    await store.publish("outbox");
  });
}
