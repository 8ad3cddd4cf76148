import { startSender } from "#core/outbox/sender.ts";
import { smtpAccountOf } from "./accounts.ts";
import type { Transport } from "./transport.ts";
import { watchMailbox } from "./watch.ts";

/** IMAP with SMTP. */
export function imapTransport(watch = watchMailbox): Transport {
  return (store, mailbox, { receive, onAnswered, inCharge }) => {
    const { catchUp, release, stop } = watch(store, mailbox, receive, { onAnswered });
    const account = () => smtpAccountOf(store, mailbox);
    const stopSender = startSender(store, mailbox, { account, catchUp, release, inCharge });
    return async () => {
      await Promise.all([stopSender(), stop()]);
    };
  };
}
