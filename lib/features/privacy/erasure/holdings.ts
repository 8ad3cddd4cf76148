import { or, type SQL } from "drizzle-orm";
import { type Message, messages } from "#core/conversations/schema.ts";
import { PROVIDERS } from "#core/mailboxes/providers.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { drafts } from "#core/outbox/schema.ts";
import { domainOf } from "#engine/mail/address.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { isOwnMail, type Mentions, mentionsOf } from "#engine/mail/mentions.ts";
import { users } from "#features/accounts/schema.ts";
import { parsed } from "#platform/db/any-table.ts";
import { among, columns } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { conversationOf, findTraces, rowsIn, type Trace } from "./traces.ts";

export type HeldMail = Pick<Message, "id" | "conversationId" | "direction" | "fingerprint" | "receivedAt" | "mail">;

/** What is stored about one address, and how much of it is that person's own. Export and erasure both go by it. */
export interface Holdings {
  person: Mentions;
  traces: Trace[];
  /** Every mail that holds the address, whoever's it is. */
  mails: HeldMail[];
  /** Theirs alone. */
  conversationIds: string[];
  /** Their own mail, and our drafts to them, in other people's conversations. */
  messageIds: string[];
  draftIds: string[];
  /** Conversations that are left as they are. */
  spared: Set<string>;
}

/** A conversation with a mail that is `toSpare` is left out. */
export async function holdingsOf(store: Store, address: string, toSpare = (_: HeldMail) => false): Promise<Holdings> {
  const found = await findTraces(store, mentionsOf(address));
  const all = rowsIn(found, "messages").map(
    (row): HeldMail => ({
      id: String(row.id),
      conversationId: String(row.conversation_id),
      direction: row.direction === "in" ? "in" : "out",
      fingerprint: String(row.fingerprint),
      receivedAt: Number(row.received_at),
      mail: parsed(row.mail) as Mail,
    }),
  );
  const person = mentionsOf(
    address,
    all.map(({ mail }) => mail),
  );
  const spared = new Set(all.filter(toSpare).map(({ conversationId }) => conversationId));
  const traces = found.filter((trace) => !spared.has(conversationOf(trace) ?? ""));
  const mails = all.filter(({ conversationId }) => !spared.has(conversationId));

  const own = await ownAmong(store, person, mails);
  const whole = new Set([
    ...rowsIn(traces, "conversations").flatMap(({ id, address }) => (person.is(address) ? String(id) : [])),
    ...(await withNobodyElse(store, own)),
  ]);
  return {
    person,
    traces,
    mails,
    conversationIds: [...whole],
    messageIds: own.filter(({ conversationId }) => !whole.has(conversationId)).map(({ id }) => id),
    draftIds: rowsIn(traces, "drafts")
      .filter(({ to, conversation_id }) => person.is(to) && !whole.has(String(conversation_id)))
      .map(({ id }) => String(id)),
    spared,
  };
}

/** A condition for the drafts that go with them. */
export function ownDrafts({ conversationIds, messageIds, draftIds }: Holdings): SQL | undefined {
  return or(
    among(drafts.conversationId, conversationIds),
    messageIds.length > 0 ? among(drafts.answers, messageIds) : undefined,
    among(drafts.id, draftIds),
  );
}

async function ownAmong(store: Store, person: Mentions, mails: HeldMail[]): Promise<HeldMail[]> {
  const written = mails.filter(({ direction, mail }) => direction === "in" && person.is(mail.from?.address));
  const answeredTo = new Set(written.map(({ mail }) => mail.replyTo?.address));
  // A marketplace or a form writes only for others, whose mail that is.
  const relayed = new Set(answeredTo.size > 1 && ![...answeredTo].some(person.is) ? written : []);
  const isColleague = await colleaguesOf(store);
  const passedOn = ({ from, forwardedFrom }: Mail) =>
    person.is(forwardedFrom?.address) && isColleague(from?.address ?? "");
  return mails.filter((one) => (isOwnMail(person, one) && !relayed.has(one)) || passedOn(one.mail));
}

async function colleaguesOf(store: Store): Promise<(address: string) => boolean> {
  const accounts = (await store.db.select({ email: users.email }).from(users)).map(({ email }) => email);
  const ownDomains = (await store.db.select({ address: mailboxes.address }).from(mailboxes))
    .map(({ address }) => domainOf(address))
    .filter((domain) => !PROVIDERS.some(({ domains }) => domains.includes(domain)));
  return (address) => accounts.includes(address) || ownDomains.includes(domainOf(address));
}

/** Those of these mails' conversations in which nobody else has written to us, or been written to unasked. */
async function withNobodyElse(store: Store, own: HeldMail[]): Promise<string[]> {
  const ownIds = new Set(own.map(({ id }) => id));
  const together = await store.db
    .select(columns(messages, "id", "conversationId", "direction"))
    .from(messages)
    .where(
      among(
        messages.conversationId,
        own.map(({ conversationId }) => conversationId),
      ),
    );
  return [...Map.groupBy(together, ({ conversationId }) => conversationId)].flatMap(([id, all]) => {
    const received = all.filter(({ direction }) => direction === "in");
    return (received.length > 0 ? received : all).every((one) => ownIds.has(one.id)) ? id : [];
  });
}
