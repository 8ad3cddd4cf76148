import { PROVIDERS } from "#core/mailboxes/providers.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { users } from "#core/operations/schema.ts";
import { domainOf, isAmong } from "#engine/mail/address.ts";
import type { Problem } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import type { Filed } from "./filing.ts";

/** Why no flow should run on a mail: it could answer the wrong person, or answer twice. */
export async function whyForPeople(
  store: Store,
  mailbox: Mailbox,
  { conversation: { address, linkedTo, runId }, latest, maybeCopy }: Filed,
): Promise<Problem | undefined> {
  if (linkedTo && !runId) return JOINED_THREAD;
  if (maybeCopy) return MAYBE_COPY;
  return latest?.mail.forwardedFrom && (await isColleague(store, mailbox, address)) ? COLLEAGUE_FORWARD : undefined;
}

async function isColleague(store: Store, { address: own, settings }: Mailbox, address: string): Promise<boolean> {
  const domain = domainOf(address);
  const isPublic = PROVIDERS.some(({ domains }) => domains.includes(domain));
  if (!isPublic && [own, ...settings.aliases].some((ours) => domainOf(ours) === domain)) return true;
  const team = await store.db.select({ email: users.email }).from(users);
  return isAmong(
    address,
    team.map(({ email }) => email),
  );
}

const JOINED_THREAD: Problem = {
  code: "joined-thread",
  message: "This continues a conversation with somebody else.",
  remedy: "Read the two together, then write the reply yourself or close it.",
};
const MAYBE_COPY: Problem = {
  code: "maybe-a-copy",
  message: "Nearly the same mail has come before, here or in another of your mailboxes.",
  remedy: "Close it if it asks nothing new, or write the reply yourself.",
};
const COLLEAGUE_FORWARD: Problem = {
  code: "colleague-forward",
  message: "A colleague forwarded somebody else's mail.",
  remedy: "Answer its author, or reply to your colleague.",
};
