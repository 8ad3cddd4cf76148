import { sql } from "drizzle-orm";
import { DRAFT_HEADER } from "#core/outbox/letter.ts";
import { addressesIn, isOwnMail, mentionsOf } from "#engine/mail/mentions.ts";
import { redactSource } from "#engine/mail/redact-source.ts";
import { MINUTE } from "#platform/base/time.ts";
import { among, prepared } from "#platform/db/query.ts";
import { type Erasure, erasures } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import type { Arrival } from "./arrival.ts";
import { hashOfAddress } from "./sender-rules.ts";

const anyErasure = prepared((db) => db.select({ id: erasures.id }).from(erasures).limit(1));
const erasuresAmong = prepared((db) =>
  db
    .select()
    .from(erasures)
    .where(among(erasures.addressHash, sql.placeholder("hashes"))),
);

/** Treats mail from before an erasure as the erasure would have: their own is dropped, and others' loses the address. */
export async function withoutErased(store: Store, arrivals: Arrival[]): Promise<Arrival[]> {
  if ((await anyErasure(store)).length === 0) return arrivals;
  const named = new Set(arrivals.flatMap(({ mail }) => addressesIn(mail)));
  const byHash = new Map([...named].map((address) => [hashOfAddress(address), address]));
  let left = arrivals;
  for (const erasure of await erasuresAmong(store, { hashes: JSON.stringify([...byHash.keys()]) })) {
    const address = byHash.get(erasure.addressHash) ?? "";
    const applied = left.map((arrival) => (precedes(arrival, erasure) ? without(address, arrival) : [arrival]));
    left = (await Promise.all(applied)).flat();
  }
  return left;
}

/** New mail goes by its content alone: the server's clock is not ours, and what they write afterwards must not be lost. */
function precedes({ mail, direction, history, receivedAt }: Arrival, { at, fingerprints }: Erasure): boolean {
  if (fingerprints.includes(mail.fingerprint)) return true;
  if (direction === "in" || history) return history && receivedAt <= at;
  // A colleague may have answered what they wrote afterwards, from a machine whose clock is a little behind.
  const byUs = mail.headers.some(([name]) => name === DRAFT_HEADER);
  return mail.date <= (byUs ? at : at - MINUTE);
}

async function without(address: string, arrival: Arrival): Promise<Arrival[]> {
  const person = mentionsOf(address, [arrival.mail]);
  if (!person.areIn(arrival.mail)) return [arrival];
  if (isOwnMail(person, arrival)) return [];
  const source = arrival.source && (await redactSource(arrival.source, person)).source;
  return [{ ...arrival, mail: person.removedFrom(arrival.mail), source }];
}
