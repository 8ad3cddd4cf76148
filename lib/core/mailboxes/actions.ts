import { eq } from "drizzle-orm";
import type { ImapFlow } from "imapflow";
import { type Message, messages } from "#core/conversations/schema.ts";
import { invalid } from "#platform/base/errors.ts";
import { fold } from "#platform/base/text.ts";
import { BY_UID, confirmed, findFolders, removeMessage, select, selectIfThere, supports } from "./imap.ts";
import { fetchUids } from "./listing.ts";
import type { FolderRole } from "./schema.ts";
import type { Task } from "./tasks.ts";
import type { Desk } from "./writer.ts";

type Change = Exclude<Task["action"], { type: "file-sent" }>;
type Location = NonNullable<Message["location"]>;

/** Labels, moves or marks a received mail. One that a person has since moved or deleted is theirs, and is left alone. */
export async function changeMessage(desk: Desk, task: Task, change: Change): Promise<void> {
  const { store, client } = desk;
  const thisMessage = eq(messages.id, task.rowId);
  const [{ location } = {}] = await store.db.select({ location: messages.location }).from(messages).where(thisMessage);
  if (!location || (change.type === "archive" && location.folder !== "INBOX")) return;
  const uid = await locate(client, location, task.messageId);
  if (!uid) return;
  if (change.type === "label") return addLabel(client, uid, change.label);
  if (change.type === "mark-read")
    return void confirmed(client, await client.messageFlagsAdd([uid], ["\\Seen"], BY_UID));
  const folder = change.type === "move" ? await folderNamed(desk, change.folder) : await folderFor(desk, "archive");
  if (folder === location.folder) return;
  const moved = await move(client, uid, folder, task.messageId);
  await store.db.update(messages).set({ location: moved }).where(thisMessage);
}

/** Selects the mail's folder and gives its present UID. After a renumbering, only the Message-ID can find it. */
async function locate(client: ImapFlow, location: Location, messageId: string | null): Promise<number | undefined> {
  const folder = await selectIfThere(client, location.folder);
  if (!folder) return undefined;
  if (String(folder.uidValidity) !== location.uidValidity) {
    const found = await withMessageId(client, messageId);
    // Senders reuse Message-IDs, and the wrong mail must not be touched.
    return found.length === 1 ? found[0] : undefined;
  }
  const [row] = await fetchUids(client, [location.uid], { uid: true, flags: true });
  return row?.flags?.has("\\Deleted") ? undefined : row?.uid;
}

async function withMessageId(client: ImapFlow, messageId: string | null): Promise<number[]> {
  if (!messageId) return [];
  return confirmed(client, await client.search({ header: { "message-id": messageId }, deleted: false }, BY_UID));
}

async function addLabel(client: ImapFlow, uid: number, label: string): Promise<void> {
  if (client.capabilities.has("X-GM-EXT-1")) {
    return void confirmed(client, await client.messageFlagsAdd([uid], [label], { ...BY_UID, useLabels: true }));
  }
  // Elsewhere a label is a keyword: one word of plain ASCII.
  const keyword = label
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .replace(/[^\w$.+-]/gu, (character) => (character <= "~" ? "_" : (character.codePointAt(0) ?? 0).toString(16)));
  const { permanentFlags } = confirmed(client, client.mailbox);
  if (permanentFlags && !permanentFlags.has("\\*") && !permanentFlags.has(keyword)) {
    throw invalid(
      "labels-unsupported",
      `This mail server keeps no labels, so the mail was not labelled "${label}".`,
      "Move the mail to a folder instead.",
      { values: { label } },
    );
  }
  confirmed(client, await client.messageFlagsAdd([uid], [keyword], BY_UID));
}

/** Without UIDPLUS the new UID is unknown, and the location says so by matching no UIDVALIDITY. */
async function move(client: ImapFlow, uid: number, folder: string, messageId: string | null): Promise<Location> {
  const result = supports(client, "MOVE")
    ? confirmed(client, await client.messageMove([uid], folder, BY_UID))
    : await copyAndRemove(client, uid, folder, messageId);
  const newUid = result?.uidMap?.get(uid);
  return { folder, uidValidity: newUid ? String(result?.uidValidity) : "", uid: newUid ?? 0 };
}

/** The copy may be there already, from an attempt that was cut short. */
async function copyAndRemove(client: ImapFlow, uid: number, folder: string, messageId: string | null) {
  const { path, uidValidity } = confirmed(client, client.mailbox);
  const [original] = await fetchUids(client, [uid], { uid: true, source: true });
  await select(client, folder);
  const namesakes = await fetchUids(client, await withMessageId(client, messageId), { uid: true, source: true });
  const copied = namesakes.some(({ source }) => source && original?.source?.equals(source));
  confirmed(client, (await select(client, path)).uidValidity === uidValidity);
  const copy = copied ? undefined : confirmed(client, await client.messageCopy([uid], folder, BY_UID));
  await removeMessage(client, uid);
  return copy;
}

const USUAL_NAMES = { sent: "Sent", drafts: "Drafts", archive: "Archive" };

export async function folderFor(desk: Desk, role: FolderRole): Promise<string> {
  return desk.folders[role] ?? folderNamed(desk, desk.mailbox.settings.folders[role] || USUAL_NAMES[role]);
}

/** Finds a folder however its name was typed, with "/" between levels, and makes it if there is none. */
async function folderNamed(desk: Desk, name: string): Promise<string> {
  const { client, folders } = desk;
  const { prefix, delimiter } = client.namespace ?? {};
  const levels = name.split("/").flatMap((level) => level.trim() || []);
  const path = levels.join(delimiter || "/");
  const wanted = [name, path, `${prefix ?? ""}${path}`].map(fold);
  const usual = Object.entries(USUAL_NAMES).find(([, usualName]) => fold(usualName) === fold(name))?.[0];
  const existing =
    folders.all.find((one) => one === path) ??
    folders.all.find((one) => wanted.includes(fold(one))) ??
    (usual && folders[usual as FolderRole]);
  if (existing) return existing;
  const created = await client.mailboxCreate(levels);
  desk.folders = await findFolders(client, desk.mailbox.settings.folders);
  return created.path;
}
