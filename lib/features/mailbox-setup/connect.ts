import { eq } from "drizzle-orm";
import { mailboxById } from "#core/conversations/rows.ts";
import { type Access, type Account, saveAccount, toSmtpAccount } from "#core/mailboxes/accounts.ts";
import { type Cursor, firstCursor, saveCursor } from "#core/mailboxes/cursor.ts";
import { connectImap, findFolders } from "#core/mailboxes/imap.ts";
import { newMailbox } from "#core/mailboxes/new-mailbox.ts";
import { explain } from "#core/mailboxes/problems.ts";
import { type Mailbox, mailboxAccounts, mailboxes } from "#core/mailboxes/schema.ts";
import { verifySmtp } from "#core/outbox/smtp.ts";
import { keepToPresentMailboxes } from "#features/sharing/new-mailbox.ts";
import { conflict } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import { isSameInbox, requireEditable } from "./environment.ts";

export interface Connecting extends Account {
  /** The mailbox whose servers or sign-in change. Without it a new one is made. */
  id?: string;
  address: string;
  /** For an OAuth login. */
  accessToken?: string;
  timeZone?: string;
}

/** Tries IMAP and SMTP, and stores the mailbox only if both work. Mail that arrives from this moment on is new. */
export async function connectAccount(store: Store, connecting: Connecting): Promise<Mailbox> {
  const { id, address, login, accessToken = "", timeZone } = connecting;
  const mailbox = id ? { ...requireEditable(store, await mailboxById(store, id)), address } : newMailbox(address);
  if (!id && timeZone) mailbox.settings.timeZone = timeZone;
  await refuseDuplicate(store, connecting);
  const access = (protocol: "imap" | "smtp"): Access => ({
    ...connecting[protocol],
    secret: login.type === "password" ? { password: login[protocol] } : { accessToken },
  });
  const cursors = await tryImap(access("imap"), mailbox);
  await verifySmtp(toSmtpAccount(access("smtp")));

  await store.transaction(async () => {
    await refuseDuplicate(store, connecting);
    if (id) {
      // A mailbox that was connected before goes on from where it stopped.
      const mended = { address, source: "browser", problem: null, sendOutage: null } as const;
      await store.db.update(mailboxes).set(mended).where(eq(mailboxes.id, id));
    } else {
      await keepToPresentMailboxes(store);
      await store.db.insert(mailboxes).values(mailbox);
      for (const cursor of cursors) await saveCursor(store, cursor);
    }
    await saveAccount(store, mailbox.id, connecting);
    if (id) await store.publish("mailbox-settings", id);
    await store.publish("mailboxes", mailbox.id);
  }, "mailboxes");
  return mailbox;
}

async function tryImap(access: Access, mailbox: Mailbox): Promise<Cursor[]> {
  const client = await connectImap(access);
  try {
    const { sent } = await findFolders(client);
    const cursors: Cursor[] = [];
    for (const path of sent ? ["INBOX", sent] : ["INBOX"]) {
      await client.mailboxOpen(path, { readOnly: true });
      cursors.push(await firstCursor(client, mailbox));
    }
    return cursors;
  } catch (error) {
    throw explain(error, access);
  } finally {
    client.close();
  }
}

async function refuseDuplicate(store: Store, { id, address, imap }: Connecting): Promise<void> {
  const all = await store.db
    .select({ id: mailboxes.id, address: mailboxes.address, imap: mailboxAccounts.imap })
    .from(mailboxes)
    .innerJoin(mailboxAccounts, eq(mailboxAccounts.mailboxId, mailboxes.id));
  const other = all.find((one) => one.id !== id && (one.address === address || isSameInbox(one.imap, imap)));
  if (!other) return;
  throw conflict(
    "mailbox-exists",
    `This mailbox is already connected, as ${other.address}.`,
    "To answer from another of its addresses, add that as an alias in its settings.",
    { values: { address: other.address } },
  );
}
