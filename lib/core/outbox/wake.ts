import type { Store } from "#platform/db/store.ts";
import { webhookJob } from "./jobs.ts";
import type { Draft } from "./schema.ts";

/** Tells whoever delivers these approved drafts about them. */
export async function wakeSenders(
  store: Store,
  approved: Pick<Draft, "id" | "kind" | "mailboxId" | "sendAt">[],
): Promise<void> {
  const webhooks = approved.filter(({ kind }) => kind === "webhook");
  await webhookJob.enqueueAll(
    store,
    webhooks.map(({ id, sendAt }) => ({ payload: { draftId: id }, dueAt: sendAt ?? undefined })),
  );
  for (const mailboxId of new Set(approved.map((draft) => draft.mailboxId))) await store.publish("outbox", mailboxId);
}
