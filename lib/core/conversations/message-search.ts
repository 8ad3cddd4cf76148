import { sql } from "drizzle-orm";
import type { Mail } from "#engine/mail/mail.ts";
import { makeRoom } from "#platform/base/garbage.ts";
import { wordsOf } from "#platform/base/text.ts";
import { among } from "#platform/db/query.ts";
import { addToIndex, type MailSearch, mailWithAllWords } from "#platform/db/search.ts";
import type { Store } from "#platform/db/store.ts";
import { mailsById } from "./rows.ts";
import { DERIVED_ROWS_LOCK, messages, unindexedMessages } from "./schema.ts";

const BATCH = 50;
const BATCH_BYTES = 2 ** 20;
const CATCH_UP_MS = 40;
const INDEXED_CHARACTERS = 50_000;
const MOST_QUERY_WORDS = 12;

/** Conditions on `messages`: it has all of the query's words, or words that start with them. Undefined for no words. */
export async function searchMessages(store: Store, query: string): Promise<MailSearch | undefined> {
  const words = wordsOf(query).slice(0, MOST_QUERY_WORDS);
  if (words.length === 0) return undefined;
  // Mail that has only just arrived is found too; a whole backlog is left to the worker.
  await indexMessages(store, CATCH_UP_MS);
  return mailWithAllWords(store, messages.id, words);
}

/** Indexes the messages that wait, for about this many milliseconds. Returns whether it has caught up. */
export async function indexMessages(store: Store, patience: number): Promise<boolean> {
  const deadline = performance.now() + patience;
  while (await indexBatch(store)) if (performance.now() > deadline) return false;
  return true;
}

async function indexBatch(store: Store): Promise<boolean> {
  const bytes = sql`(select octet_length(mail) from messages where id = unindexed_messages.id)`.mapWith(Number);
  const waiting = await store.db
    .select({ id: unindexedMessages.id, bytes })
    .from(unindexedMessages)
    .orderBy(unindexedMessages.id)
    .limit(BATCH);
  if (waiting.length === 0) return false;
  const ids: string[] = [];
  let total = 0;
  for (const { id, bytes } of waiting) {
    if (total > BATCH_BYTES) break;
    ids.push(id);
    total += bytes;
  }
  if (total > BATCH_BYTES) await makeRoom(total);
  await store.transaction(async () => {
    const mails = [...(await mailsById(store, ids)).values()];
    await addToIndex(
      store,
      "messages",
      mails.map(({ id, mail }) => ({ id, words: wordsIn(mail) })),
    );
    await store.db.delete(unindexedMessages).where(among(unindexedMessages.id, ids));
  }, DERIVED_ROWS_LOCK);
  return waiting.length === BATCH || ids.length < waiting.length;
}

function wordsIn({ subject, from, replyTo, to, attachments, text }: Mail): string[] {
  const people = [from, replyTo, ...to.slice(0, 20)].map((person) => `${person?.name ?? ""} ${person?.address ?? ""}`);
  return [
    ...new Set(
      wordsOf(
        [subject, ...people, ...attachments.map(({ name }) => name), text.slice(0, INDEXED_CHARACTERS)].join(" "),
      ),
    ),
  ];
}
