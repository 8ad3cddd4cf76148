import { and, eq, inArray, type SQLWrapper, sql } from "drizzle-orm";
import { deleteAmong, selectAmong, tablesWith } from "../db/delete-everywhere.ts";
import { among } from "../db/query.ts";
import { conversations, messages } from "../db/schema/conversations.ts";
import { drafts } from "../db/schema/drafts.ts";
import { auditLog } from "../db/schema/system.ts";
import type { Store } from "../db/store.ts";
import { forgetConversations } from "./forget.ts";
import { dropUnusedFiles } from "./retention.ts";

/** Tables are found by their columns, so that one added later is not missed. */
async function tablesByAddress(store: Store): Promise<string[]> {
  return (await tablesWith(store, "address")).filter((table) => table !== "mailboxes");
}

/** Every stored row about one address, by table. Bytes, such as a mail's source, are in base64. */
export async function exportCorrespondent(store: Store, address: string): Promise<Record<string, unknown[]>> {
  const ids = (
    await store.db.select({ id: conversations.id }).from(conversations).where(eq(conversations.address, address))
  ).map(({ id }) => id);
  const theirDrafts = await store.db.select({ id: drafts.id }).from(drafts).where(among(drafts.conversationId, ids));
  const found = new Map<string, Map<string, unknown>>();
  async function collect(tables: string[], column: string, values: string[]) {
    for (const table of tables) {
      for (const row of await selectAmong(store, table, column, values)) {
        const readable = Object.fromEntries(Object.entries(row).map(([name, value]) => [name, plain(value)]));
        found.set(table, (found.get(table) ?? new Map()).set(JSON.stringify(readable), readable));
      }
    }
  }
  await collect(await tablesByAddress(store), "address", [address]);
  await collect(await tablesWith(store, "conversation_id"), "conversation_id", ids);
  await collect(
    await tablesWith(store, "draft_id"),
    "draft_id",
    theirDrafts.map(({ id }) => id),
  );
  return Object.fromEntries([...found].map(([table, rows]) => [table, [...rows.values()]]));
}

function plain(value: unknown): unknown {
  if (Buffer.isBuffer(value)) return value.toString("base64");
  try {
    return typeof value === "string" && /^[[{]/.test(value) ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

/** Erases their conversations, the bounces about them, and every row under their address. Returns how many conversations went. */
export async function eraseCorrespondent(store: Store, address: string): Promise<number> {
  const contains = (column: SQLWrapper, text: string) =>
    sql`${column} like ${`%${text.replace(/[\\%_]/g, "\\$&")}%`} escape '\\'`;
  const columns = { id: conversations.id, mailboxId: conversations.mailboxId };
  const robots = store.db
    .select({ id: conversations.id })
    .from(conversations)
    .where(among(conversations.place, ["automated", "history"]));
  const theirs = [
    ...(await store.db.select(columns).from(conversations).where(eq(conversations.address, address))),
    ...(await store.db
      .select({ id: messages.conversationId, mailboxId: messages.mailboxId })
      .from(messages)
      .where(
        and(
          inArray(messages.conversationId, robots),
          contains(messages.mail, `"recipient":${JSON.stringify(address)}`),
        ),
      )),
  ];
  await store.transaction(async () => {
    const attached = await store.db.select({ ids: drafts.attachments }).from(drafts).where(eq(drafts.address, address));
    for (const [mailboxId, some] of Map.groupBy(
      theirs.toSorted((a, b) => a.mailboxId.localeCompare(b.mailboxId)),
      (row) => row.mailboxId,
    )) {
      await store.transaction(
        () =>
          forgetConversations(
            store,
            mailboxId,
            some.map(({ id }) => id),
          ),
        mailboxId,
      );
    }
    // A forward to them belongs to somebody else's conversation, and stays with it.
    for (const table of await tablesByAddress(store))
      if (table !== "messages") await deleteAmong(store, table, "address", [address]);
    await store.db.delete(auditLog).where(contains(auditLog.details, JSON.stringify(address)));
    await dropUnusedFiles(
      store,
      attached.flatMap(({ ids }) => ids),
    );
  });
  await store.driver.scrub();
  return new Set(theirs.map(({ id }) => id)).size;
}
