import { and, eq } from "drizzle-orm";
import type { ImapFlow } from "imapflow";
import { messages } from "#core/conversations/schema.ts";
import { mailboxTasks } from "#core/runs/schema.ts";
import { among } from "#platform/db/query.ts";
import { BY_UID, confirmed, removeMessages, select, supports } from "./imap.ts";
import { digestsOf, findByBytes, type Location, namesakesOf, type Sought } from "./locate.ts";
import type { Desk } from "./writer.ts";

export interface Moving extends Sought {
  taskId: string;
}

/** Moves mail out of the selected folder, given its UIDs there. */
export async function moveMessages(desk: Desk, uids: Map<Moving, number>, folder: string): Promise<void> {
  if (uids.size === 0) return;
  const { store, client } = desk;
  // The attempt is recorded first, so that mail is looked for in the new folder if its outcome is never heard.
  const taskIds = [...uids.keys()].map(({ taskId }) => taskId);
  await store.db
    .update(mailboxTasks)
    .set({ attempts: 1 })
    .where(and(among(mailboxTasks.id, taskIds), eq(mailboxTasks.attempts, 0)));
  const result = supports(client, "MOVE")
    ? confirmed(client, await client.messageMove([...uids.values()], folder, BY_UID))
    : await copyAndRemove(client, uids, folder);
  const moved = new Map<Moving, Location>();
  for (const [mail, uid] of uids) {
    // Without UIDPLUS the new UID is unknown, and the location says so by matching no UIDVALIDITY.
    const newUid = result?.uidMap?.get(uid);
    moved.set(mail, { folder, uidValidity: newUid ? String(result?.uidValidity) : "", uid: newUid ?? 0 });
  }
  await saveLocations(desk, moved);
}

/** Finds mail that an attempt which was cut short has moved, so that later changes reach it. */
export async function findMoved(desk: Desk, mails: Moving[], folder: string): Promise<void> {
  if (mails.length === 0) return;
  const uidValidity = String((await select(desk.client, folder)).uidValidity);
  const found = [...(await findByBytes(desk, mails))];
  await saveLocations(desk, new Map(found.map(([mail, uid]) => [mail, { folder, uidValidity, uid }])));
}

/** Some copies may be there already, from an attempt that was cut short. */
async function copyAndRemove(client: ImapFlow, uids: Map<Moving, number>, folder: string) {
  const { path, uidValidity } = confirmed(client, client.mailbox);
  await select(client, folder);
  const namesakes = await namesakesOf(client, [...uids.keys()]);
  const copies = new Set((await digestsOf(client, [...namesakes.values()].flat())).values());
  confirmed(client, (await select(client, path)).uidValidity === uidValidity);
  const originals = await digestsOf(
    client,
    [...namesakes.keys()].flatMap((mail) => uids.get(mail) ?? []),
  );
  const all = [...uids.values()];
  const uncopied = all.filter((uid) => !copies.has(originals.get(uid) ?? ""));
  const copy = uncopied.length > 0 ? confirmed(client, await client.messageCopy(uncopied, folder, BY_UID)) : undefined;
  await removeMessages(client, all);
  return copy;
}

function saveLocations({ store, mailbox }: Desk, locations: Map<Moving, Location>): Promise<void> {
  return store.transaction(async () => {
    for (const [{ rowId }, location] of locations)
      await store.db.update(messages).set({ location }).where(eq(messages.id, rowId));
  }, mailbox.id);
}
