import { eq } from "drizzle-orm";
import type { ImapFlow } from "imapflow";
import { messages } from "#core/conversations/schema.ts";
import { mailboxTasks } from "#core/runs/schema.ts";
import { invalid } from "#platform/base/errors.ts";
import { fold } from "#platform/base/text.ts";
import { among } from "#platform/db/query.ts";
import { BY_UID, confirmed, findFolders } from "./imap.ts";
import { locate } from "./locate.ts";
import { findMoved, moveMessages } from "./move.ts";
import type { FolderRole } from "./schema.ts";
import type { Task } from "./tasks.ts";
import type { Desk } from "./writer.ts";

type Change = Exclude<Task["action"], { type: "file-sent" }>;

/**
 * Labels, moves or marks received mail, with one command for all that lies in a folder.
 * Mail that a person has since moved or deleted is theirs, and is left alone.
 */
export async function changeMessages(desk: Desk, tasks: Task[], change: Change): Promise<void> {
  const { client } = desk;
  for (const [path, mails] of Map.groupBy(await mailsOf(desk, tasks), ({ location }) => location.folder)) {
    if (change.type === "archive" && path !== "INBOX") continue;
    const found = await locate(desk, path, mails);
    const uids = [...found.values()];
    if (change.type === "move" || change.type === "archive") {
      const perhapsMoved = mails.filter((mail) => mail.attempts > 0 && !found.has(mail));
      if (found.size + perhapsMoved.length === 0) continue;
      const folder = await (change.type === "move" ? folderNamed(desk, change.folder) : folderFor(desk, "archive"));
      if (folder === path) continue;
      await moveMessages(desk, found, folder);
      await findMoved(desk, perhapsMoved, folder);
    } else if (uids.length === 0) continue;
    else if (change.type === "label") await addLabel(client, uids, change.label);
    else confirmed(client, await client.messageFlagsAdd(uids, ["\\Seen"], BY_UID));
  }
}

async function mailsOf({ store }: Desk, tasks: Task[]) {
  const { id: rowId, messageId, location } = messages;
  const rows = await store.db
    .select({ taskId: mailboxTasks.id, attempts: mailboxTasks.attempts, rowId, messageId, location })
    .from(mailboxTasks)
    .innerJoin(messages, eq(messages.id, mailboxTasks.messageId))
    .where(among(mailboxTasks.id, tasks));
  return rows.flatMap(({ location, ...mail }) => (location ? { ...mail, location } : []));
}

async function addLabel(client: ImapFlow, uids: number[], label: string): Promise<void> {
  if (client.capabilities.has("X-GM-EXT-1")) {
    return void confirmed(client, await client.messageFlagsAdd(uids, [label], { ...BY_UID, useLabels: true }));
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
  confirmed(client, await client.messageFlagsAdd(uids, [keyword], BY_UID));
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
