import { MINUTE } from "../../base/time.ts";
import { perStore, type Store } from "../../db/store.ts";
import { sendDueNotices } from "../../notices/notify.ts";
import type { Service } from "../service.ts";

const firstLook = perStore(() => Date.now());

/** After downtime, mailboxes get a minute to sync before anybody is told that they have stopped. */
async function notifyOnceSettled(store: Store): Promise<void> {
  if (Date.now() - firstLook(store) >= MINUTE) await sendDueNotices(store);
}

export const noticesService: Service = { chores: [{ name: "notices", every: MINUTE, run: notifyOnceSettled }] };
