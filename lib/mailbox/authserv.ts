import type { Mailbox } from "../db/schema/mailboxes.ts";
import type { Store } from "../db/store.ts";
import { storedAccount } from "./accounts.ts";
import { providerOf } from "./providers.ts";

/** The mailbox as the parser needs it: where its owner has named no receiving server, with its provider's. */
export async function withAuthservId(store: Store, mailbox: Mailbox): Promise<Mailbox> {
  if (mailbox.settings.authservId || mailbox.source === "sample") return mailbox;
  const { imap, method } = await storedAccount(store, mailbox.id);
  return { ...mailbox, settings: { ...mailbox.settings, authservId: providerOf(imap, method)?.authservId } };
}
