import type { WorkerHooks } from "#core/operations/hooks.ts";
import { MINUTE } from "#platform/base/time.ts";
import { perStore, type Store } from "#platform/db/store.ts";
import { sendDueNotices } from "./notify.ts";

const firstLook = perStore(() => Date.now());

/** After downtime, mailboxes get a minute to sync before anybody is told that they have stopped. */
async function notifyOnceSettled(store: Store): Promise<void> {
  if (Date.now() - firstLook(store) >= MINUTE) await sendDueNotices(store);
}

export const noticesHooks: WorkerHooks = { recurring: [{ name: "notices", every: MINUTE, run: notifyOnceSettled }] };
