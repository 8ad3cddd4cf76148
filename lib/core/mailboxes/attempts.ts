import { and, eq } from "drizzle-orm";
import pLimit from "p-limit";
import { LARGE_MAIL_BYTES, MAX_MAIL_BYTES } from "#engine/mail/limits.ts";
import { aloneInMemory } from "#platform/base/garbage.ts";
import { perStore, type Store } from "#platform/db/store.ts";
import { MOST_IN_FLIGHT, type Wanted } from "./batches.ts";
import { notStored } from "./health.ts";
import { readingAttempts } from "./schema.ts";

const MOST_DEATHS = 2;
/** The key of an attempt at several mails. */
const SEVERAL = "";

/** So that a death is not laid to another mailbox's suspect. */
const aloneInProcess = perStore(() => pLimit(1));

export interface Reading<Item> {
  wanted: Item[];
  keyOf(mail: Item): string;
  /** After a death, reading goes on where it stopped, and not from the beginning. */
  resumes: boolean;
  read(some: Item[]): Promise<void>;
}

export type Attempts = ReturnType<typeof recordAttempts>;

/**
 * Reading a mail can end the process, so each attempt is recorded first. A death among several mails blames none:
 * those that were in hand are then read one by one, and only a mail that dies twice alone is set aside.
 */
export function recordAttempts(store: Store, mailboxId: string, reader: typeof readingAttempts.$inferSelect.reader) {
  const ours = and(eq(readingAttempts.mailboxId, mailboxId), eq(readingAttempts.reader, reader));
  let loaded: Map<string, number> | undefined;

  async function load() {
    const rows = await store.db.select().from(readingAttempts).where(ours);
    return new Map(rows.map(({ key, deaths }) => [key, deaths]));
  }

  function save(key: string, deaths: number): Promise<void> {
    return store
      .transaction(async () => {
        await store.db.delete(readingAttempts).where(and(ours, eq(readingAttempts.key, key)));
        if (deaths > 0) await store.db.insert(readingAttempts).values({ mailboxId, reader, key, deaths });
      })
      .catch((error) => Promise.reject(notStored(error)));
  }

  async function attempt(deaths: Map<string, number>, key: string, read: () => Promise<void>) {
    await save(key, (deaths.get(key) ?? 0) + 1);
    try {
      await read();
      if ((deaths.get(key) ?? 0) < MOST_DEATHS) deaths.delete(key);
    } catch (error) {
      if (isOutOfMemory(error)) deaths.set(key, (deaths.get(key) ?? 0) + 1);
      throw error;
    } finally {
      await save(key, deaths.get(key) ?? 0);
    }
  }

  async function forget(key: string) {
    if (loaded?.delete(key)) await save(key, 0);
  }

  return {
    async read<Item extends Wanted>({ wanted, keyOf, resumes, read }: Reading<Item>): Promise<void> {
      loaded ??= await load();
      const deaths = loaded;
      const inHand = deaths.has(SEVERAL) ? (resumes ? MOST_IN_FLIGHT : wanted.length) : 0;
      const isSuspect = (mail: Item, at: number) =>
        at < inHand || mail.size > LARGE_MAIL_BYTES || (deaths.size > 0 && deaths.has(keyOf(mail)));
      for (const { mails, suspect } of apart(wanted, isSuspect)) {
        const key = mails.length === 1 ? keyOf(mails[0]) : SEVERAL;
        if (suspect) mails[0].deadly = (deaths.get(key) ?? 0) >= MOST_DEATHS;
        else await forget(SEVERAL);
        const recorded = () => attempt(deaths, key, () => read(mails));
        const { size } = mails[0];
        const isLarge = size > LARGE_MAIL_BYTES && size <= MAX_MAIL_BYTES;
        await (suspect ? aloneInProcess(store)(isLarge ? () => aloneInMemory(size, recorded) : recorded) : recorded());
      }
      for (const key of deaths.keys()) await forget(key);
    },
    /** For reading that was broken off on purpose, past whatever was in hand at the last death. */
    clearSuspicion: () => forget(SEVERAL),
  };
}

/** Each suspect by itself, and the mail between them together. */
function apart<Item>(wanted: Item[], isSuspect: (mail: Item, at: number) => boolean) {
  const groups: { mails: [Item, ...Item[]]; suspect: boolean }[] = [];
  for (const [at, mail] of wanted.entries()) {
    const suspect = isSuspect(mail, at);
    const last = groups.at(-1);
    if (last && !last.suspect && !suspect) last.mails.push(mail);
    else groups.push({ mails: [mail], suspect });
  }
  return groups;
}

/** The parser's thread can die while the process lives, and an allocation can be refused. */
export function isOutOfMemory(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const code = "code" in error ? error.code : undefined;
  return error instanceof RangeError || code === "ERR_WORKER_OUT_OF_MEMORY" || isOutOfMemory(error.cause);
}
