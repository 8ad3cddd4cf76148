import { z } from "zod";
import { isReal } from "#core/mailboxes/real-mailboxes.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import type { Call } from "#core/operations/operation.ts";
import { forbidden, invalid, notFound } from "#platform/base/errors.ts";
import { EVERY_MAILBOX, type Shared, servesAny } from "#platform/base/sharing.ts";

export const mailboxChoice = z
  .array(z.string().max(320))
  .min(1)
  .max(1000)
  .describe(
    'The mailboxes that it serves, by id or address; "*" is all, later ones too. Needed once there are several',
  );

/** Returns the thing, unless it is missing or serves none of the actor's mailboxes. */
export function requireShared<Thing extends Shared>({ actor }: Call, thing: Thing | undefined, kind: string): Thing {
  if (!thing || !servesAny(thing, actor.mailboxIds)) throw notFound(kind);
  return thing;
}

/** To change a thing takes all of its mailboxes, since it changes what each of them tells its customers. */
export async function requireOwn<Thing extends Shared>(call: Call, given: Thing | undefined, kind: string) {
  const thing = requireShared(call, given, kind);
  const own = call.actor.mailboxIds;
  if (!own) return thing;
  const others = (await allMailboxes(call)).flatMap(({ id }) => (own.includes(id) ? [] : id));
  if (thing.mailboxIds?.includes(EVERY_MAILBOX) || servesAny(thing, others)) {
    throw forbidden(
      "shared-with-others",
      "This needs access to every mailbox that it serves.",
      "Ask an administrator.",
    );
  }
  return thing;
}

/** The mailboxes that a thing is to serve: those given, those that it had, or the actor's only one. */
export async function chosenMailboxes(call: Call, given: string[] | undefined, earlier?: Shared) {
  if (!given && earlier) return earlier.mailboxIds ?? null;
  const { mailboxIds: own } = call.actor;
  const visible = (await allMailboxes(call)).filter(({ id }) => !own || own.includes(id));
  if (given?.includes(EVERY_MAILBOX))
    return (await requireOwn(call, { mailboxIds: [EVERY_MAILBOX] }, "mailbox")).mailboxIds;
  if (given) {
    const named = given.map((name) => visible.find(({ id, address }) => id === name || address === name.toLowerCase()));
    if (named.includes(undefined)) throw notFound("mailbox");
    return visible.filter((mailbox) => named.includes(mailbox)).map(({ id }) => id);
  }
  const real = visible.filter(isReal);
  if (!own && real.length === 0) return null;
  const candidates = real.length > 0 ? real : visible;
  if (candidates.length === 1) return candidates.map(({ id }) => id);
  const addresses = candidates.map(({ address }) => address).join(", ");
  throw invalid(
    "choose-mailboxes",
    "It is not said which mailboxes this is for.",
    `Give mailboxIds, from: ${addresses}.`,
    { values: { addresses } },
  );
}

function allMailboxes({ store }: Call) {
  const { id, address, source } = mailboxes;
  return store.db.select({ id, address, source }).from(mailboxes).orderBy(id);
}
