import { settleFlagged } from "#core/conversations/answered-flag.ts";
import { readArrivals } from "#core/conversations/arrival.ts";
import { ingest } from "#core/conversations/ingest.ts";
import { smtpAccountOf } from "#core/mailboxes/accounts.ts";
import { withAuthservId } from "#core/mailboxes/authserv.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import type { Receive } from "#core/mailboxes/sync.ts";
import type { watchMailbox } from "#core/mailboxes/watch.ts";
import { startSampleSender } from "#core/outbox/sample-sender.ts";
import { startSender } from "#core/outbox/sender.ts";
import type { Store } from "#platform/db/store.ts";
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
