import { eq, sql } from "drizzle-orm";
import type { Location } from "#core/mailboxes/locate.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { DRAFT_HEADER, sentFingerprint } from "#core/outbox/letter.ts";
import { type Attempt, recordOutcomes } from "#core/outbox/outcomes.ts";
import { type Draft, drafts } from "#core/outbox/schema.ts";
import { mailboxTasks } from "#core/runs/schema.ts";
import { among, columns, prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { alteredCopies, type Likeness } from "./altered-copies.ts";
import type { Arrival } from "./arrival.ts";
import { withoutErased } from "./erased-mail.ts";
import { forgottenMail, type Message, messages } from "./schema.ts";

export interface Copy extends Arrival {
  /** Empty for the one copy that may be answered. A unique index holds that across mailboxes and processes. */
  copyIn: string;
  /** It came before, with another footer or the like. */
  altered?: Likeness;
}

const storedCopies = prepared((db) =>
  db
    .select(
      columns(messages, "id", "fingerprint", "copyIn", "mailboxId", "direction", "history", "receivedAt", "location"),
    )
    .from(messages)
    .where(among(messages.fingerprint, sql.placeholder("fingerprints"))),
);

const forgottenAmong = prepared((db) =>
  db
    .select()
    .from(forgottenMail)
    .where(among(forgottenMail.fingerprint, sql.placeholder("fingerprints"))),
);

/** Drops what this mailbox already holds. A mail is known by its content, wherever and however it is numbered. */
export async function newCopies(store: Store, mailbox: Mailbox, arrivals: Arrival[]): Promise<Copy[]> {
  // Two mailboxes often get one mail at the same moment, and no index can tell that their copies are the same.
  if (arrivals.some(({ direction, history }) => direction === "in" && !history))
    await store.transaction(async () => {}, "new-mail");
  const fingerprints = JSON.stringify(arrivals.map(({ mail }) => mail.fingerprint));
  const known = Map.groupBy(await storedCopies(store, { fingerprints }), ({ fingerprint }) => fingerprint);
  const forgotten = new Set((await forgottenAmong(store, { fingerprints })).map(({ fingerprint }) => fingerprint));
  const inBatch = new Set<string>();
  const copies: Copy[] = [];
  for (const arrival of await withoutOwnSends(store, mailbox, await withoutErased(store, arrivals))) {
    const { mail, direction, history, location } = arrival;
    const others = known.get(mail.fingerprint) ?? [];
    // An import can overtake the watcher; new mail that it stored as history must still be answered.
    const same = others.find(
      (other) =>
        other.mailboxId === mailbox.id &&
        other.direction === direction &&
        (history || !other.history || other.receivedAt < mailbox.createdAt),
    );
    if (same && location) await relocate(store, same, location);
    if (same || forgotten.has(mail.fingerprint) || inBatch.has(direction + mail.fingerprint)) continue;
    inBatch.add(direction + mail.fingerprint);
    const first = direction === "in" && !history && !others.some(({ copyIn }) => copyIn === "");
    copies.push({ ...arrival, copyIn: first ? "" : `${mailbox.id} ${direction}${history ? " history" : ""}` });
  }
  const altered = await alteredCopies(
    store,
    copies.flatMap(({ mail, copyIn }) => (copyIn === "" ? mail : [])),
  );
  for (const copy of copies) {
    copy.altered = altered.get(copy.mail);
    if (copy.altered === "surely") copy.copyIn = `${mailbox.id} in`;
  }
  return copies;
}

/** A flow may have moved the mail since this copy was fetched, and its further changes must find it there. */
async function relocate(store: Store, stored: Pick<Message, "id" | "location">, location: Location): Promise<void> {
  const isElsewhere = stored.location && stored.location.folder !== location.folder;
  if (isElsewhere && (await store.db.$count(mailboxTasks, eq(mailboxTasks.messageId, stored.id))) > 0) return;
  await store.db.update(messages).set({ location }).where(eq(messages.id, stored.id));
}

/** Our own sends are stored as they leave. Finding one in Sent settles a send whose outcome was unknown. */
async function withoutOwnSends(store: Store, mailbox: Mailbox, arrivals: Arrival[]): Promise<Arrival[]> {
  const draftIdOf = ({ direction, mail }: Arrival) =>
    direction === "out" ? mail.headers.find(([name]) => name === DRAFT_HEADER)?.[1] : undefined;
  const ids = arrivals.flatMap((arrival) => draftIdOf(arrival) ?? []);
  if (ids.length === 0) return arrivals;
  const ours = (await store.db.select().from(drafts).where(among(drafts.id, ids))).filter(
    ({ mailboxId }) => mailboxId === mailbox.id,
  );
  const unclear = ours.filter(({ status }) => status !== "sent" && status !== "sending");
  const attempts = unclear.map((draft): Attempt => {
    const copy = arrivals.find((arrival) => draftIdOf(arrival) === draft.id);
    return { draft, outcome: { status: "sent" }, letter: copy && unaskedLetter(draft, copy) };
  });
  await recordOutcomes(store, mailbox.id, attempts);
  const settled = new Set<string | undefined>(attempts.flatMap(({ draft, letter }) => (letter ? [] : draft.id)));
  const stored = new Set<string | undefined>(ours.flatMap(({ id }) => (settled.has(id) ? [] : id)));
  // As history it shows in the thread, but is not taken for a colleague's reply, which would end the run.
  return arrivals
    .filter((arrival) => !stored.has(draftIdOf(arrival)))
    .map((arrival) => (settled.has(draftIdOf(arrival)) ? { ...arrival, history: true } : arrival));
}

/** No header ties such a mail to its conversation. Filed by them, its answer would pass for a customer's question. */
function unaskedLetter(draft: Draft, { mail, source }: Arrival): Attempt["letter"] {
  if (draft.kind === "reply" && draft.answers && draft.to === draft.address) return undefined;
  const bcc = draft.bcc.map((address) => ({ name: "", address }));
  const own = { ...mail, bcc, unasked: true as const, fingerprint: sentFingerprint(draft.id) };
  return { from: mail.from?.address ?? "", mail: own, source };
}
