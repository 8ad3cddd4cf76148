import type { Mailbox } from "../db/schema/mailboxes.ts";
import type { Store } from "../db/store.ts";
import { smtpAccountOf } from "../mailbox/accounts.ts";
import type { watchMailbox } from "../mailbox/watch.ts";
import { startSampleSender } from "../outbox/sample-sender.ts";
import { startSender } from "../outbox/sender.ts";
import { readArrivals } from "../runs/arrival.ts";
import { ingest } from "../runs/ingest.ts";
import { portsFor } from "./ports.ts";

export type Watch = typeof watchMailbox;

/** Mail in and mail out for one mailbox, until the returned function is called. */
export function serveMailbox(
  store: Store,
  mailbox: Mailbox,
  watch: Watch,
  inCharge: () => boolean,
): () => Promise<void> {
  if (mailbox.source === "sample") return startSampleSender(store, mailbox.id);
  const watcher = watch(store, mailbox, async (fetched, commit) => {
    const arrivals = await readArrivals(mailbox, fetched);
    await commit(() => ingest(store, mailbox.id, arrivals, portsFor(store)));
  });
  const stopSender = startSender(store, mailbox, {
    account: () => smtpAccountOf(store, mailbox),
    catchUp: () => watcher.catchUp(),
    release: (ids) => watcher.release(ids),
    inCharge,
  });
  return async () => {
    await Promise.all([stopSender(), watcher.stop()]);
  };
}
