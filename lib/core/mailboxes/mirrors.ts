import { and, eq, isNull, ne, notInArray, or, sql } from "drizzle-orm";
import type { FetchMessageObject } from "imapflow";
import { findMail } from "#core/conversations/rows.ts";
import { writeLetter } from "#core/outbox/letter.ts";
import { type Draft, drafts } from "#core/outbox/schema.ts";
import { isSortroomError } from "#platform/base/errors.ts";
import { among, prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { folderFor } from "./actions.ts";
import { confirmed, removeMessages, select, staySelected } from "./imap.ts";
import { fetchAfter, fetchUids } from "./listing.ts";
import { digestOf } from "./locate.ts";
import { type DraftMirror, draftMirrors, type Mailbox } from "./schema.ts";
import type { Desk, InTurn, OpenDesk } from "./writer.ts";

const BATCH = 25;

/** Keeps a copy of each waiting reply in the Drafts folder, and of no other. Returns whether there is more to do. */
export async function updateMirrors(store: Store, mailbox: Mailbox, inTurn: InTurn): Promise<boolean> {
  const withdrawn = await inTurn((openDesk) => withdrawOutdated(store, mailbox, openDesk));
  const missing = mailbox.settings.mirrorDrafts ? await unmirroredDrafts(store, mailbox) : [];
  for (const { id } of missing) {
    await inTurn(async (openDesk) => {
      // It may have been approved and sent while the others were placed.
      for (const draft of await unmirroredDrafts(store, mailbox, id)) await place(await openDesk(), draft);
    });
  }
  return withdrawn === BATCH || missing.length === BATCH;
}

async function withdrawOutdated(store: Store, mailbox: Mailbox, openDesk: OpenDesk): Promise<number> {
  const outdated = await outdatedMirrors(store, {
    mailboxId: mailbox.id,
    switchedOff: Number(!mailbox.settings.mirrorDrafts),
  });
  if (outdated.length === 0) return 0;
  const mirrors = outdated.map(({ mirror }) => mirror);
  const untouched = await withdraw(await openDrafts(await openDesk()), mirrors);
  for (const { mirror, status } of outdated) {
    const settled = status !== "pending" && status !== "approved";
    await (untouched.has(mirror) || settled ? forget(store, mirror) : setState(store, mirror, { state: "taken" }));
  }
  return outdated.length;
}

const mirrorsOf = prepared((db) =>
  db
    .select()
    .from(draftMirrors)
    .where(among(draftMirrors.draftId, sql.placeholder("ids"))),
);

export function findMirrors(store: Store, draftIds: string[]): Promise<DraftMirror[]> {
  return mirrorsOf(store, { ids: JSON.stringify(draftIds) });
}

/** Withdraws the copies of drafts about to leave. A copy that a person took over holds its draft, once. */
export async function releaseMirrors(store: Store, openDesk: OpenDesk, draftIds: string[]): Promise<string[]> {
  const mirrors = (await findMirrors(store, draftIds)).filter(({ state }) => state !== "held");
  if (mirrors.length === 0) return [];
  const folder = await openDrafts(await openDesk());
  const untouched = await withdraw(folder, mirrors);
  const held = mirrors.filter((mirror) => !untouched.has(mirror) || hasRival(folder, mirror));
  await store.transaction(async () => {
    for (const mirror of mirrors)
      await (held.includes(mirror) ? setState(store, mirror, { state: "held" }) : forget(store, mirror));
  });
  return held.map(({ draftId }) => draftId);
}

const outdatedMirrors = prepared((db) => {
  const settled = or(isNull(drafts.id), notInArray(drafts.status, ["pending", "approved"]));
  const replaced = and(
    eq(draftMirrors.state, "placed"),
    or(sql`${sql.placeholder("switchedOff")} = 1`, ne(draftMirrors.revision, drafts.revision)),
  );
  return db
    .select({ mirror: draftMirrors, status: drafts.status })
    .from(draftMirrors)
    .leftJoin(drafts, eq(drafts.id, draftMirrors.draftId))
    .where(
      and(
        eq(draftMirrors.mailboxId, sql.placeholder("mailboxId")),
        or(settled, replaced, eq(draftMirrors.state, "placing")),
      ),
    )
    .limit(BATCH);
});

async function unmirroredDrafts(store: Store, mailbox: Mailbox, only?: string): Promise<Draft[]> {
  const rows = await store.db
    .select({ draft: drafts })
    .from(drafts)
    .leftJoin(draftMirrors, eq(draftMirrors.draftId, drafts.id))
    .where(
      and(
        only ? eq(drafts.id, only) : undefined,
        eq(drafts.status, "pending"),
        eq(drafts.mailboxId, mailbox.id),
        eq(drafts.kind, "reply"),
        isNull(drafts.unfinished),
        // No header names them, so from another program it would leave without them.
        eq(drafts.bcc, []),
        isNull(draftMirrors.draftId),
      ),
    )
    .orderBy(drafts.id)
    .limit(BATCH);
  return rows.map(({ draft }) => draft);
}

async function place(desk: Desk, draft: Draft): Promise<void> {
  const { store, mailbox, client } = desk;
  const { id: draftId, mailboxId, conversationId, revision } = draft;
  const names = { draftId, mailboxId, conversationId, revision, location: null };
  const answered = (await findMail(store, draft.answers))?.mail;
  // Under an id of its own, so that when it is sent from there it counts as a person's reply, not as our send.
  const copy = { ...draft, id: `mirror-${draftId}`, automatic: false };
  const letter = answered && (await writeLetter(store, mailbox, copy, answered).catch(skipUnwritable));
  if (!letter)
    return store.insertAll(draftMirrors, [{ ...names, state: "held", messageId: "", inReplyTo: null, digest: "" }]);

  const { path } = await staySelected(client, await folderFor(desk, "drafts"));
  const marks = {
    messageId: letter.mail.messageId ?? "",
    inReplyTo: answered.messageId,
    digest: digestOf(letter.source),
  };
  const mirror: DraftMirror = { ...names, ...marks, state: "placing" };
  await store.insertAll(draftMirrors, [mirror]);
  const placed = await client.append(path, letter.source, ["\\Draft", "\\Seen"]).catch((error) => {
    // A refusal, such as a full mailbox, must not stop the other writer. The draft is in Sortroom's inbox anyway.
    if (!client.usable) throw error;
  });
  if (!placed) return setState(store, mirror, { state: "held" });
  const location =
    placed.uid && placed.uidValidity ? { uidValidity: String(placed.uidValidity), uid: placed.uid } : null;
  await setState(store, mirror, { state: "placed", location });
}

function skipUnwritable(error: unknown): undefined {
  if (!isSortroomError(error)) throw error;
}

type DraftsFolder = Awaited<ReturnType<typeof openDrafts>>;

async function openDrafts(desk: Desk) {
  const { client } = desk;
  const { uidValidity } = await select(client, await folderFor(desk, "drafts"));
  const rows = await fetchAfter(client, 0, { uid: true, flags: true, envelope: true });
  const present = new Set(rows.filter(({ flags }) => !flags?.has("\\Deleted")));
  return { client, uidValidity: String(uidValidity), present };
}

/** Removes the copies that are still as we wrote them, and returns those. A stored mail never changes: editing makes another. */
async function withdraw(folder: DraftsFolder, mirrors: DraftMirror[]): Promise<Set<DraftMirror>> {
  const untouched = new Set<DraftMirror>();
  const uids: number[] = [];
  for (const mirror of mirrors.filter(({ state }) => state === "placing" || state === "placed")) {
    const ours = await findUnchanged(folder, mirror);
    if (ours || mirror.state === "placing") untouched.add(mirror);
    if (!ours) continue;
    uids.push(ours.uid);
    folder.present.delete(ours);
  }
  await removeMessages(folder.client, uids);
  return untouched;
}

async function findUnchanged({ client, uidValidity, present }: DraftsFolder, mirror: DraftMirror) {
  const rows: FetchMessageObject[] = [...present];
  if (mirror.location?.uidValidity === uidValidity) return rows.find(({ uid }) => uid === mirror.location?.uid);
  const namesakes = rows.filter(({ envelope }) => envelope?.messageId === mirror.messageId).map(({ uid }) => uid);
  const sources = await fetchUids(client, namesakes, { uid: true, source: true });
  const same = sources.find(({ source }) => digestOf(confirmed(client, source)) === mirror.digest);
  return rows.find(({ uid }) => uid === same?.uid);
}

/** Some programs save an edited draft beside the original. */
function hasRival({ present }: DraftsFolder, { inReplyTo, messageId }: DraftMirror): boolean {
  return [...present].some(
    ({ envelope }) => envelope?.messageId === messageId || (inReplyTo && envelope?.inReplyTo === inReplyTo),
  );
}

async function setState(store: Store, { draftId }: DraftMirror, state: Partial<DraftMirror>): Promise<void> {
  await store.db.update(draftMirrors).set(state).where(eq(draftMirrors.draftId, draftId));
}

async function forget(store: Store, { draftId }: DraftMirror): Promise<void> {
  await store.db.delete(draftMirrors).where(eq(draftMirrors.draftId, draftId));
}
