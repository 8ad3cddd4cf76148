import { setImmediate } from "node:timers/promises";
import { and, eq } from "drizzle-orm";
import { settleFlagged } from "#core/conversations/answered-flag.ts";
import { type Arrival, readArrivals } from "#core/conversations/arrival.ts";
import { ingest } from "#core/conversations/ingest.ts";
import { messages } from "#core/conversations/schema.ts";
import { withAuthservId } from "#core/mailboxes/authserv.ts";
import { type Mailbox, mailboxes } from "#core/mailboxes/schema.ts";
import { isAmong } from "#engine/mail/address.ts";
import { splitMbox } from "#engine/mail/mbox.ts";
import { conflict, isSortroomError, type Problem, SortroomError } from "#platform/base/errors.ts";
import { collectGarbage } from "#platform/base/garbage.ts";
import { newId } from "#platform/base/id.ts";
import type { Locale } from "#platform/base/languages.ts";
import { MINUTE } from "#platform/base/time.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { defineJob } from "#platform/jobs/jobs.ts";
import { fetchHistory, type Remainder } from "./fetch-history.ts";
import { historyImports } from "./schema.ts";

type Import = typeof historyImports.$inferSelect;

interface Slice {
  id: string;
  mailboxId: string;
  since: number;
  /** What the earlier slices came to. A slice that is done again after a crash counts from here. */
  before?: Pick<Import, "mails" | "skipped" | "share">;
  /** What they left to read. */
  remainders?: Remainder[];
}

export const importJob = defineJob<Slice>("import-history");

/** An import that has not moved for this long died with its process. */
export const STALLED_AFTER = 5 * MINUTE;
const BATCH = { mails: 50, bytes: 8 * 1024 * 1024 };

export function beginImport(store: Store, mailboxId: string): Promise<Import> {
  return store.transaction(async () => {
    const earlier = await importOf(store, mailboxId);
    if (earlier?.status === "running" && earlier.updatedAt > Date.now() - STALLED_AFTER) {
      throw conflict("import-running", "This mailbox's history is being imported already.", "Wait for that to finish.");
    }
    const row: Import = {
      mailboxId,
      id: newId(),
      status: "running",
      mails: 0,
      skipped: 0,
      share: 0,
      problem: null,
      updatedAt: Date.now(),
    };
    await store.db
      .insert(historyImports)
      .values(row)
      .onConflictDoUpdate({ target: historyImports.mailboxId, set: row });
    await store.publish("progress", "import");
    return row;
  }, mailboxId);
}

export async function continueImport(store: Store, job: Slice): Promise<void> {
  const progress = await importOf(store, job.mailboxId);
  const [mailbox] = await store.db.select().from(mailboxes).where(eq(mailboxes.id, job.mailboxId));
  if (progress?.id !== job.id || progress.status !== "running" || !mailbox) return;
  const { share: shareBefore } = Object.assign(progress, job.before ?? { mails: 0, skipped: 0, share: 0 });
  const { id, mailboxId, since } = job;
  try {
    const parsedAs = await withAuthservId(store, mailbox);
    const remainders = await fetchHistory(
      store,
      mailbox,
      since,
      async (fetched, { done, total }, handled, turn) => {
        const arrivals = await readArrivals(parsedAs, fetched);
        const places = new Set(handled.map(({ location }) => location));
        const marked = arrivals.filter(({ location }) => places.has(location));
        await turn;
        await store.transaction(async () => {
          await keep(store, progress, arrivals, shareBefore + ((1 - shareBefore) * done) / total);
          await noteHandled(store, mailboxId, marked);
        }, mailboxId);
      },
      job.remainders,
    );
    // It begins again, and what is stored is recognised and dropped.
    if (remainders === "renumbered") return await importJob.enqueue(store, { id, mailboxId, since });
    if (remainders.length === 0) return await save(store, progress, { status: "done", share: 1 });
    collectGarbage();
    await save(store, progress, {});
    const { mails, skipped, share } = progress;
    await importJob.enqueue(store, { id, mailboxId, since, before: { mails, skipped, share }, remainders });
  } catch (error) {
    await fail(store, progress, error);
  }
}

/** Stores an mbox's mail as history, as it is uploaded. `size` serves only the progress bar. */
export async function importMbox(
  store: Store,
  mailbox: Mailbox,
  upload: AsyncIterable<Uint8Array>,
  size?: number,
): Promise<Import> {
  const progress = await beginImport(store, mailbox.id);
  const ours = [mailbox.address, ...mailbox.settings.aliases];
  let sources: Buffer[] = [];
  let held = 0;
  let read = 0;

  async function flush() {
    const delivered = sources.map((source) => ({
      source,
      direction: "in" as const,
      history: true,
      receivedAt: mailbox.createdAt - 1,
      location: null,
    }));
    const arrivals = (await readArrivals(await withAuthservId(store, mailbox), delivered)).map((arrival): Arrival => {
      const { from, replyTo, date } = arrival.mail;
      // A contact form writes from our own address on a customer's behalf.
      const sent = isAmong(from?.address ?? "", ours) && isAmong(replyTo?.address ?? from?.address ?? "", ours);
      return { ...arrival, direction: sent ? "out" : "in", receivedAt: Math.min(date, Date.now()) };
    });
    [sources, read, held] = [[], read + held, 0];
    await keep(store, progress, arrivals, size ? Math.min(1, read / size) : 0);
    await noteHandled(store, mailbox.id, arrivals.filter(isMarkedAnswered));
    await setImmediate();
  }

  try {
    for await (const entry of splitMbox(upload)) {
      if ("error" in entry) progress.skipped++;
      else {
        sources.push(Buffer.from(entry.bytes));
        held += entry.bytes.length;
      }
      if (sources.length >= BATCH.mails || held >= BATCH.bytes) await flush();
    }
    await flush();
    if (progress.mails === 0) throw new SortroomError("invalid", NOT_AN_MBOX);
    await save(store, progress, { status: "done", share: 1 });
    return progress;
  } catch (error) {
    await fail(store, progress, error);
    throw error;
  }
}

export async function importSample(store: Store, mailbox: Mailbox, language: Locale): Promise<Import> {
  const { sampleHistory } = await import("./sample-history.ts");
  const arrivals = await readArrivals(mailbox, await sampleHistory(mailbox.createdAt, language));
  return store.transaction(async () => {
    const progress = await beginImport(store, mailbox.id);
    await keep(store, progress, arrivals, 1);
    await save(store, progress, { status: "done" });
    return progress;
  }, mailbox.id);
}

async function keep(store: Store, progress: Import, arrivals: Arrival[], share: number) {
  const readable = arrivals.filter(({ problem }) => !problem).map((arrival) => ({ ...arrival, history: true }));
  // History starts no run, so it needs no ports.
  await ingest(store, progress.mailboxId, readable, async () => ({}));
  const skipped = progress.skipped + arrivals.length - readable.length;
  await save(store, progress, { mails: progress.mails + readable.length, skipped, share });
}

/** Notes the flag, which keeps a mail off the unanswered list. */
async function noteHandled(store: Store, mailboxId: string, handled: Arrival[]) {
  if (handled.length === 0) return;
  const { id, conversationId, messageId, address, direction, history } = messages;
  const fingerprints = handled.map(({ mail }) => mail.fingerprint);
  const here = and(eq(messages.mailboxId, mailboxId), eq(direction, "in"), eq(history, true));
  const stored = await store.db
    .select({ id, mailboxId: messages.mailboxId, conversationId, messageId, address })
    .from(messages)
    .where(and(among(messages.fingerprint, fingerprints), here));
  await settleFlagged(store, mailboxId, stored);
}

/** An mbox keeps the flag in a header: Thunderbird's as a bit, the others' as a letter. */
function isMarkedAnswered({ mail }: Arrival): boolean {
  return mail.headers.some(
    ([name, value]) =>
      (name === "x-status" && value.includes("A")) || (name === "x-mozilla-status" && Number.parseInt(value, 16) & 2),
  );
}

async function importOf(store: Store, mailboxId: string): Promise<Import | undefined> {
  return (await store.db.select().from(historyImports).where(eq(historyImports.mailboxId, mailboxId)))[0];
}

async function save(store: Store, progress: Import, changes: Partial<Import>) {
  Object.assign(progress, changes, { updatedAt: Date.now() });
  const same = and(eq(historyImports.mailboxId, progress.mailboxId), eq(historyImports.id, progress.id));
  await store.db.update(historyImports).set(progress).where(same);
  await store.publish("progress", "import");
}

function fail(store: Store, progress: Import, error: unknown) {
  return save(store, progress, { status: "failed", problem: isSortroomError(error) ? error.problem : INTERRUPTED });
}

export const INTERRUPTED: Problem = {
  code: "import-interrupted",
  message: "The import was interrupted.",
  remedy: "Start it again. Mail that is already stored is not stored twice.",
};

const NOT_AN_MBOX: Problem = {
  code: "not-an-mbox",
  message: "The file holds no mail that can be read.",
  remedy: "Export the mailbox as mbox, and unpack it first if it is a zip archive.",
};
