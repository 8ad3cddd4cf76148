import { settleFlagged } from "#core/conversations/answered-flag.ts";
import { readArrivals } from "#core/conversations/arrival.ts";
import { ingest } from "#core/conversations/ingest.ts";
import { withAuthservId } from "#core/mailboxes/authserv.ts";
import { imapTransport } from "#core/mailboxes/imap-transport.ts";
import { isReal } from "#core/mailboxes/real-mailboxes.ts";
import { sampleTransport } from "#core/mailboxes/sample/transport.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import type { watchMailbox } from "#core/mailboxes/watch.ts";
import type { Store } from "#platform/db/store.ts";
import { portsFor } from "./ports.ts";

export type Watch = typeof watchMailbox;

/** Joins a mailbox's transport to its conversations, until the returned function is called. */
export function serveMailbox(
  store: Store,
  mailbox: Mailbox,
  watch: Watch,
  inCharge: () => boolean,
): () => Promise<void> {
  const transport = isReal(mailbox) ? imapTransport(watch) : sampleTransport;
  let parsedAs: Mailbox | undefined;
  return transport(store, mailbox, {
    inCharge,
    onAnswered: (mails) => settleFlagged(store, mailbox.id, mails),
    async receive(fetched, commit) {
      parsedAs ??= await withAuthservId(store, mailbox);
      const arrivals = await readArrivals(parsedAs, fetched);
      await commit(() => ingest(store, mailbox.id, arrivals, portsFor(store)));
    },
  });
}
