import { and, desc, eq, sql } from "drizzle-orm";
import { messages } from "#core/conversations/schema.ts";
import { dmarcOf, topmostServer } from "#engine/mail/dmarc.ts";
import type { Store } from "#platform/db/store.ts";
import { providerOf } from "./providers.ts";
import { type Mailbox, mailboxAccounts } from "./schema.ts";

/** The mailbox as the parser needs it: where its owner has named no receiving server, with its provider's. */
export async function withAuthservId(store: Store, mailbox: Mailbox): Promise<Mailbox> {
  const [account] = await store.db.select().from(mailboxAccounts).where(eq(mailboxAccounts.mailboxId, mailbox.id));
  const authservId = mailbox.settings.authservId || (account && providerOf(account.imap, account.method)?.authservId);
  return { ...mailbox, settings: { ...mailbox.settings, authservId } };
}

const EXAMINED = 50;
/** One sender can write any name, and so can all where the server does not put its own on top of nearly every mail. */
const LEAST = { senders: 3, share: 0.9 };

/** The name that stands on top of the latest received mail, if one does, with the evidence. */
export async function findAuthservId(store: Store, mailboxId: string) {
  const latest = await store.db
    .select({ mail: messages.mail })
    .from(messages)
    .where(and(sql`${messages.direction} = 'in'`, eq(messages.mailboxId, mailboxId)))
    .orderBy(desc(messages.receivedAt))
    .limit(EXAMINED);
  const byName = Map.groupBy(
    latest.flatMap(({ mail }) => namesOver(topmostServer(mail.headers)).map((name) => ({ name, mail }))),
    ({ name }) => name,
  );
  const candidates = [...byName].map(([name, stamped]) => ({
    name,
    mails: stamped.length,
    senders: new Set(stamped.map(({ mail }) => mail.from?.address)).size,
    passed: stamped.filter(({ mail }) => dmarcOf(mail.headers, mail.from, name) === "pass").length,
  }));
  const [found = null] = candidates
    .filter(({ mails, senders }) => senders >= LEAST.senders && mails >= LEAST.share * latest.length)
    .sort((one, other) => other.name.length - one.name.length);
  return { examined: latest.length, found };
}

/** A server's name and the domains above it, for a provider with several servers. */
function namesOver(server: string | undefined): string[] {
  if (!server || !/^[\w.-]{1,253}$/.test(server)) return [];
  const labels = server.split(".");
  return labels.slice(0, Math.max(1, labels.length - 1)).map((_, at) => labels.slice(at).join("."));
}
