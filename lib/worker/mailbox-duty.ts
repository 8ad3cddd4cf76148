import type { Mailbox } from "../db/schema/mailboxes.ts";
import type { Store } from "../db/store.ts";
import { smtpAccountOf } from "../mailbox/accounts.ts";
import { withAuthservId } from "../mailbox/authserv.ts";
import type { Receive } from "../mailbox/sync.ts";
import type { watchMailbox } from "../mailbox/watch.ts";
import { startSampleSender } from "../outbox/sample-sender.ts";
import { startSender } from "../outbox/sender.ts";
import { settleFlagged } from "../runs/answered-flag.ts";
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
  let parsedAs: Mailbox | undefined;
  const receive: Receive = async (fetched, commit) => {
    parsedAs ??= await withAuthservId(store, mailbox);
    const arrivals = await readArrivals(parsedAs, fetched);
    await commit(() => ingest(store, mailbox.id, arrivals, portsFor(store)));
  };
  const watcher = watch(store, mailbox, receive, { onAnswered: (mails) => settleFlagged(store, mailbox.id, mails) });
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
