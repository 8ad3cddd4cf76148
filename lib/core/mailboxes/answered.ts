import { and, eq, gt, gte, inArray, min, ne, type SQL, sql } from "drizzle-orm";
import type { ImapFlow } from "imapflow";
import { conversations, type Message, messages } from "#core/conversations/schema.ts";
import { drafts } from "#core/outbox/schema.ts";
import { DAY } from "#platform/base/time.ts";
import { together } from "#platform/base/together.ts";
import { among, columns, prepared } from "#platform/db/query.ts";
import { perStore, type Store } from "#platform/db/store.ts";
import { untilNotice } from "#platform/db/until-notice.ts";
import type { FolderReader } from "./folder-reader.ts";
import { confirmed, selectIfThere } from "./imap.ts";
import { uidKey, uidsSince } from "./listing.ts";

/** Received mail that bears \Answered. Sortroom never sets that flag, so somebody answered from another program. */
export type Flagged = Pick<Message, "id" | "mailboxId" | "conversationId" | "messageId" | "address">;

/** Lends a connection that may leave INBOX. */
export type Lend = (work: (client: ImapFlow) => Promise<void>) => Promise<void>;

const isOpen = inArray(conversations.place, ["approval", "person", "problem", "waiting"]);
/** In any mailbox, since this one may hold a copy of a mail that is open in another. */
const oldestOpen = prepared((db) =>
  db
    .select({ since: min(conversations.waitingSince) })
    .from(conversations)
    .where(isOpen),
);

/** Every mailbox asks at every sync, and the query reads all open mail, so its answer stands until the inbox changes. */
const openSince = perStore((store) =>
  together<void, number | null | undefined>(
    untilNotice(store, "inbox", async () => (await oldestOpen(store))[0]?.since),
  ),
);

const LOCATED = columns(
  messages,
  "id",
  "mailboxId",
  "conversationId",
  "messageId",
  "address",
  "receivedAt",
  "location",
);
const answeredBy = prepared((db) =>
  db
    .selectDistinct({ ...LOCATED, direction: messages.direction })
    .from(drafts)
    .innerJoin(messages, eq(messages.id, drafts.answers))
    .where(among(drafts.id, sql.placeholder("draftIds"))),
);

export type Flags = ReturnType<typeof watchFlags>;

/** Finds the stored mail that is flagged as answered. It may report one mail more than once. */
export function watchFlags(store: Store, mailboxId: string, report: (flagged: Flagged[]) => Promise<void>) {
  let seen = new Set<string>();

  function stored(which: SQL) {
    return store.db
      .select(LOCATED)
      .from(messages)
      .where(and(which, eq(messages.mailboxId, mailboxId), eq(messages.direction, "in")));
  }

  async function reportAmong(mails: Awaited<ReturnType<typeof stored>>, keys: string[]) {
    const answered = new Set(keys);
    const flagged = mails.filter(({ location: at }) => at && answered.has(uidKey(at.folder, at.uidValidity, at.uid)));
    if (flagged.length > 0) await report(flagged);
  }

  return {
    /** For a batch that was just stored, with ids after `before`, and the keys of those that came flagged. */
    async arrived(before: string, keys: string[]): Promise<void> {
      if (keys.length > 0) await reportAmong(await stored(gt(messages.id, before)), keys);
    },

    /** One search, however much mail is open. The store is read only when a flag is new. */
    async lookInInbox({ client, cursor }: FolderReader): Promise<void> {
      const since = await openSince(store)();
      if (!since) return;
      const keys = await answeredSince(client, since, cursor.lastUid);
      const fresh = keys.filter((key) => !seen.has(key));
      if (fresh.length > 0) {
        const open = store.db.select({ id: conversations.id }).from(conversations).where(isOpen);
        const inOpen = inArray(messages.conversationId, open);
        const elsewhere = store.db
          .select({ messageId: messages.messageId })
          .from(messages)
          .where(and(inOpen, ne(messages.mailboxId, mailboxId)));
        // Imported mail may be taken up later, when its flag is no longer new.
        const imported = sql`${eq(messages.history, true)} and ${gte(messages.receivedAt, since - 2 * DAY)}`;
        const mails = [];
        for (const which of [inOpen, inArray(messages.messageId, elsewhere), imported]) mails.push(await stored(which));
        await reportAmong(mails.flat(), fresh);
      }
      seen = new Set(keys);
    },

    /** For the mail that these drafts answer, where a flow has moved it out of INBOX. */
    async lookInFolders(draftIds: string[], lend: Lend): Promise<void> {
      const answered = await answeredBy(store, { draftIds: JSON.stringify(draftIds) });
      const mails = answered.filter((mail) => mail.mailboxId === mailboxId && mail.direction === "in");
      for (const [folder, moved] of Map.groupBy(mails, ({ location }) => location?.folder ?? "INBOX")) {
        if (folder === "INBOX") continue;
        const since = Math.min(...moved.map(({ receivedAt }) => receivedAt));
        await lend(async (client) => {
          if (await selectIfThere(client, folder)) await reportAmong(moved, await answeredSince(client, since));
        });
      }
    },
  };
}

async function answeredSince(client: ImapFlow, since: number, lastUid = Number.POSITIVE_INFINITY): Promise<string[]> {
  const uids = await uidsSince(client, since, { answered: true });
  const { path, uidValidity } = confirmed(client, client.mailbox);
  return uids.filter((uid) => uid <= lastUid).map((uid) => uidKey(path, uidValidity, uid));
}
