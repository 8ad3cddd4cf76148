import { type Column, type SQL, sql } from "drizzle-orm";
import type { customType } from "drizzle-orm/pg-core";
import { customType as sqliteType } from "drizzle-orm/sqlite-core";
import { json } from "./columns.ts";
import { compress, decompress } from "./compress-mail.ts";
import { dialect } from "./dialect.ts";
import type { Store } from "./store.ts";

/*
 * A mail's parsed form and its source say the same, so compressed together they take less than half of the source.
 * A packed row of `messages` has both as bytes in `mail`, and an empty `source`. Only SQLite's rows are packed, since
 * PostgreSQL compresses by itself. Backups and exports hold them unpacked.
 */

type Body = { mail: string; source: Buffer | null };

const postgres = dialect === "postgres";
/** Reading the parsed form of a packed mail unpacks its source too. */
const LARGEST_SOURCE = 256 * 1024;
const LARGEST_MAIL = 4 * LARGEST_SOURCE;
const IS_PACKED = "typeof(mail) = 'blob'";

/** Refuses a change that would lose the source of a packed mail, or go unseen. */
export const PACKING_GUARD = `before update of mail, source on messages
  when typeof(old.mail) = 'blob' and (typeof(new.mail) = 'blob' or length(new.source) = 0)
  begin select raise(abort, 'unpack a mail before changing it'); end`;

/** A JSON column that is read alike whether or not its row is packed. */
export function packableJson<Value>() {
  if (postgres) return json<Value>();
  const column = (sqliteType as unknown as typeof customType)<{ data: unknown; driverData: string }>({
    dataType: () => "text",
    toDriver: (value) => JSON.stringify(value),
    fromDriver: (value) => JSON.parse(Buffer.isBuffer(value) ? unpacked(value).mail : value),
  });
  return column().$type<Value>();
}

/** Selects a source, whether or not its row is packed. */
export function packableSource(mail: Column, source: Column): SQL<Buffer | null> {
  if (postgres) return sql`${source}`.mapWith(source) as SQL<Buffer | null>;
  // As text, a packed mail cannot be taken for a source, whatever bytes that has.
  return sql`iif(octet_length(${source}) = 0 and typeof(${mail}) = 'blob', hex(${mail}), ${source})`.mapWith((value) =>
    typeof value === "string" ? unpacked(Buffer.from(value, "hex")).source : value,
  );
}

/** A row of any table, by column name, as it was before it was packed. */
export function unpackedRow<Row extends Record<string, unknown>>(table: string, row: Row): Row {
  if (table !== "messages" || !Buffer.isBuffer(row.mail)) return row;
  const { mail, source } = unpacked(row.mail);
  return { ...row, mail, source: row.source && source };
}

/** A condition for the rows whose text SQL cannot see. */
export function packedIn(table: string): string {
  return table === "messages" && !postgres ? IS_PACKED : "false";
}

/** Returns whether it packed any. */
export async function packMail(store: Store, conversationIds: string[]): Promise<boolean> {
  if (postgres) return false;
  const { execute } = store.driver;
  return store.transaction(async () => {
    const due = await execute(
      `select rowid from messages where conversation_id in (select value from json_each(?)) and not ${IS_PACKED}
        and coalesce(octet_length(source), 1) between 1 and ${LARGEST_SOURCE} and octet_length(mail) <= ${LARGEST_MAIL}
        order by rowid`,
      [JSON.stringify(conversationIds)],
    );
    const packs: [bytes: Buffer, rowid: unknown][] = [];
    for (const [rowid] of due) {
      const [[mail, source] = []] = await execute("select mail, source from messages where rowid = ?", [rowid]);
      const bytes = packed({ mail, source } as Body);
      if (bytes) packs.push([bytes, rowid]);
    }
    // Rows that shrink in place leave their pages half empty. Taken out and put back, they fill fewer.
    for (const [, rowid] of packs)
      await execute(
        "update messages set rowid = -rowid, mail = '', source = iif(source is null, null, x'') where rowid = ?",
        [rowid],
      );
    for (const pack of packs) await execute("update messages set rowid = -rowid, mail = ? where rowid = -?", pack);
    return packs.length > 0;
  });
}

/** Call it in the transaction that changes this mail's parsed form or source. It is packed again later. */
export async function unpackMail({ driver: { execute } }: Store, id: string): Promise<void> {
  if (postgres) return;
  for (const [bytes, kept] of await execute(`select mail, source from messages where id = ? and ${IS_PACKED}`, [id])) {
    const { mail, source } = unpackedRow("messages", { mail: bytes, source: kept });
    await execute("update messages set mail = ?, source = ? where id = ?", [mail, source, id]);
  }
}

/** Undefined for mail that is mostly attachments, where little is gained and every read would be slower. */
function packed({ mail, source }: Body): Buffer | undefined {
  // JSON holds no bare line break or zero. With the source's line breaks, its text is one long repeat of the source's.
  const plain = Buffer.concat([Buffer.from(`${mail.replaceAll("\\n", "\r\n")}\0`), source ?? Buffer.of()]);
  const bytes = compress(plain);
  return bytes.length < 2048 + plain.length / 2 ? bytes : undefined;
}

function unpacked(bytes: Buffer): Body {
  const plain = decompress(bytes);
  const cut = plain.indexOf(0);
  return { mail: plain.toString("utf8", 0, cut).replaceAll("\r\n", "\\n"), source: plain.subarray(cut + 1) };
}
