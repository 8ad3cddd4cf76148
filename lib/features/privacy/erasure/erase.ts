import { and, desc, eq, or } from "drizzle-orm";
import { hashOfAddress } from "#core/conversations/sender-rules.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { drafts } from "#core/outbox/schema.ts";
import { comparableAddress } from "#engine/mail/address.ts";
import { conflict, invalid, SortroomError } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { among } from "#platform/db/query.ts";
import { type Erasure, erasures } from "#platform/db/schema.ts";
import { scrub } from "#platform/db/search.ts";
import type { Store } from "#platform/db/store.ts";
import { earlierCopies } from "../backups.ts";
import { type Holdings, holdingsOf, ownDrafts } from "./holdings.ts";
import { installationOf, keepBesideData } from "./record.ts";
import { gathered, type Remainder } from "./remains.ts";
import { removeHoldings } from "./remove.ts";
import { sweepLater } from "./sweep.ts";
import { idsIn } from "./traces.ts";

export interface Erased {
  /** Their own, which are deleted. */
  conversations: number;
  /** Other people's, which stay without the address. */
  otherConversations: number;
  /** Everything in Sortroom that still holds the address. */
  remains: Remainder[];
}

export async function eraseCorrespondent(store: Store, address: string): Promise<Erased> {
  const { erasure, conversations, changed, remains } = await store.transaction(async () => {
    await lockMailboxes(store, address);
    const holdings = await requireHoldings(store, address);
    await requireNothingLeaving(store, holdings);
    const erasure: Erasure = {
      id: newId(),
      addressHash: hashOfAddress(address),
      at: Date.now(),
      installation: await installationOf(store),
      fingerprints: [...new Set(holdings.mails.map(({ fingerprint }) => fingerprint))],
    };
    await store.insertAll(erasures, [erasure]);
    await sweepLater(store, erasure, holdings);
    return { erasure, conversations: holdings.conversationIds.length, ...(await removeHoldings(store, holdings)) };
  });
  await keepBesideData(store.config, [erasure]);
  await scrub(store);
  const copies = (await earlierCopies(store.config)).map((name): Remainder => ({ kind: "backups", names: [name] }));
  return { conversations, otherConversations: changed.length, remains: gathered([...remains, ...copies]) };
}

/** Refuses an address that is nowhere, which is most likely mistyped. */
export async function requireHoldings(store: Store, address: string): Promise<Holdings> {
  const holdings = await holdingsOf(store, address);
  if (holdings.traces.length > 0) return holdings;
  const [earlier] = await store.db
    .select({ at: erasures.at })
    .from(erasures)
    .where(eq(erasures.addressHash, hashOfAddress(address)))
    .orderBy(desc(erasures.at));
  const day = earlier && new Date(earlier.at).toISOString().slice(0, 10);
  throw new SortroomError(
    "missing",
    day
      ? {
          code: "already-erased",
          message: `${address} was erased on ${day}, and nothing has been stored about it since.`,
          remedy: "Nothing more is needed.",
          values: { address, day },
        }
      : {
          code: "address-not-found",
          message: `Nothing is stored about ${address}.`,
          remedy: "Check the spelling, or search the inbox for their name to find the address that they used.",
          values: { address },
        },
  );
}

/** One of our own addresses stands in every customer's mail. */
async function lockMailboxes(store: Store, erased: string) {
  for (const { id, address, settings } of await store.db.select().from(mailboxes).orderBy(mailboxes.id)) {
    const ours = [address, ...settings.aliases, ...settings.groups, ...settings.forms];
    if (ours.map(comparableAddress).includes(comparableAddress(erased))) {
      throw invalid(
        "erase-own-address",
        `${erased} belongs to the mailbox ${address}, so erasing it would take customers' mail with it.`,
        "Give a customer's address. To delete a mailbox's mail, remove the mailbox.",
        { values: { address: erased, mailbox: address } },
      );
    }
    await store.transaction(() => store.publish("inbox", id), id);
  }
}

/** A mail that is with the server cannot be called back, and its copy would be stored after the erasure. */
async function requireNothingLeaving(store: Store, holdings: Holdings) {
  const concerned = or(ownDrafts(holdings), among(drafts.id, idsIn(holdings.traces, "drafts")));
  const [leaving] = await store.db
    .select({ id: drafts.id })
    .from(drafts)
    .where(and(eq(drafts.status, "sending"), concerned));
  if (leaving)
    throw conflict(
      "erase-while-sending",
      "A mail that names them is being sent right now.",
      "Try again in a moment. Nothing was erased.",
    );
}
