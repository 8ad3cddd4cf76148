import type { ImapFlow } from "imapflow";
import type { Store } from "#platform/db/store.ts";
import type { Origin } from "./batches.ts";
import {
  type Cursor,
  cursorAfter,
  firstCursor,
  loadCursor,
  saveCursor,
  type Unread,
  unreadAfter,
  unreadAfterRenumbering,
} from "./cursor.ts";
import { confirmed, supports } from "./imap.ts";
import type { Mailbox } from "./schema.ts";

/** One connection that stays on one folder, read-only. */
export interface FolderReader extends Origin {
  path: string;
  /** The cursor as it is stored. */
  cursor: Cursor;
  /** Asks the server what is new. A `thorough` look does not rely on the server's notices. */
  look(thorough: boolean): Promise<Look>;
  /** Waits for the server's notices until the next command. */
  idle(): void;
}

interface Look {
  unread: Unread[];
  /** The cursor once all of it is stored. */
  end: Cursor;
}

export async function readFolder(
  store: Store,
  mailbox: Mailbox,
  { client, direction }: Origin,
  path: string,
  onNotice: () => void,
): Promise<FolderReader> {
  const open = () => client.mailboxOpen(path, { readOnly: true });
  await open();
  let changed = true;
  let looking = false;
  client.on("exists", () => {
    changed = true;
    if (!looking) onNotice();
  });
  client.on("flags", ({ flags }) => flags.has("\\Answered") && onNotice());

  const reader: FolderReader = {
    client,
    direction,
    path,
    cursor: (await loadCursor(store, mailbox.id, path)) ?? (await startFromNow(store, client, mailbox)),
    async look(thorough) {
      looking = true;
      // Selecting again also shows a new UIDVALIDITY on servers that do not hang up over it.
      await (thorough ? open() : client.noop());
      looking = false;
      const uidValidity = String(confirmed(client, client.usable && client.mailbox).uidValidity);
      const { cursor } = reader;
      if (uidValidity !== cursor.uidValidity) return unreadAfterRenumbering(client, cursor, mailbox);
      if (!changed && !thorough) return { unread: [], end: cursor };
      changed = false;
      const unread = await unreadAfter(client, cursor, mailbox);
      return { unread, end: cursorAfter(cursor, unread) };
    },
    idle() {
      if (supports(client, "IDLE")) client.idle().catch(() => client.close());
    },
  };
  return reader;
}

async function startFromNow(store: Store, client: ImapFlow, mailbox: Mailbox): Promise<Cursor> {
  const cursor = await firstCursor(client, mailbox);
  await saveCursor(store, cursor);
  return cursor;
}
