import { eq, type SQL, sql } from "drizzle-orm";
import { LARGE_MAIL_BYTES } from "#engine/mail/limits.ts";
import type { Mail } from "#engine/mail/mail.ts";
import type { MailContent } from "#engine/mail/parts.ts";
import { aloneInMemory } from "#platform/base/garbage.ts";
import { readBytes } from "#platform/db/large-values.ts";
import type { Store } from "#platform/db/store.ts";
import { messageSource, messages } from "./schema.ts";

/**
 * Lends a stored mail's bytes, a large one's in its turn. `use` should return only what is needed of them.
 * Undefined when there is no such mail, or it was not fetched.
 */
export async function withSource<Result>(
  store: Store,
  which: SQL | undefined,
  use: (source: Buffer, mail: Mail) => Result | Promise<Result>,
): Promise<Result | undefined> {
  const size = sql`octet_length(${messages.source})`.mapWith(Number);
  const [found] = await store.db.select({ id: messages.id, size }).from(messages).where(which).limit(1);
  if (!found) return undefined;
  const isLarge = found.size > LARGE_MAIL_BYTES;
  const lend = async () => {
    const [row] = await store.db
      .select({ source: isLarge ? sql<null>`null` : messageSource, mail: messages.mail })
      .from(messages)
      .where(eq(messages.id, found.id));
    const source = isLarge
      ? await readBytes(store.driver.execute, "messages", "source", found.id, found.size)
      : row?.source;
    return row && source ? use(source, row.mail) : undefined;
  };
  return isLarge ? aloneInMemory(found.size, lend) : lend();
}

/** The same for its HTML and attachments. */
export function withContent<Result>(store: Store, id: string, use: (content: MailContent) => Result | Promise<Result>) {
  return withSource(store, eq(messages.id, id), async (source, { attachments }) => {
    const { readContent } = await import("#engine/mail/content.ts");
    return use(await readContent(source, attachments));
  });
}
