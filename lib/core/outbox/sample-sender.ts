import { eq } from "drizzle-orm";
import { applyEvents } from "#core/conversations/apply.ts";
import { afterReplies } from "#core/runs/requests.ts";
import type { Store } from "#platform/db/store.ts";
import { draftSettled } from "./jobs.ts";
import { delivered } from "./outcomes.ts";
import { type Draft, drafts } from "./schema.ts";

const problem = {
  code: "sample-not-sent",
  message: "This is sample mail, so nothing was sent.",
  remedy: "Connect a mailbox to send real replies.",
};

/** A sample's draft that is as good as sent. */
export function isPlayedOut({ status, sendAt }: Pick<Draft, "status" | "sendAt">): boolean {
  return status === "approved" && sendAt === null;
}

/** It was approved, and has not certainly left. */
export function isLeaving(draft: Pick<Draft, "status" | "sendAt">): boolean {
  return ["approved", "sending", "unknown"].includes(draft.status) && !isPlayedOut(draft);
}

/** Closes approved drafts that have no server to go to. They never become `sent`, because none took them. */
export async function playOut(store: Store, due: Draft[]): Promise<void> {
  for (const { id } of due) await store.db.update(drafts).set({ sendAt: null, problem }).where(eq(drafts.id, id));
  await draftSettled.enqueueAll(
    store,
    due.map(({ id }) => ({ payload: { draftId: id } })),
  );
  await applyEvents(store, [...due.map(delivered), ...(await afterReplies(store, due))]);
}
