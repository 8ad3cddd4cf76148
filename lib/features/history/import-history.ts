import { eq } from "drizzle-orm";
import { readArrivals } from "#core/conversations/arrival.ts";
import { withAuthservId } from "#core/mailboxes/authserv.ts";
import { type Mailbox, mailboxes } from "#core/mailboxes/schema.ts";
import { collectGarbage } from "#platform/base/garbage.ts";
import type { Locale } from "#platform/base/languages.ts";
import type { Store } from "#platform/db/store.ts";
import { defineJob } from "#platform/jobs/jobs.ts";
import { fetchHistory, type Remainder } from "./fetch-history.ts";
import {
  beginImport,
  failImport,
  type Import,
  importOf,
  keepAsHistory,
  noteHandled,
  saveProgress,
} from "./progress.ts";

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
          await keepAsHistory(store, progress, arrivals, shareBefore + ((1 - shareBefore) * done) / total);
          await noteHandled(store, mailboxId, marked);
        }, mailboxId);
      },
      job.remainders,
    );
    // It begins again, and what is stored is recognised and dropped.
    if (remainders === "renumbered") return await importJob.enqueue(store, { id, mailboxId, since });
    if (remainders.length === 0) return await saveProgress(store, progress, { status: "done", share: 1 });
    collectGarbage();
    await saveProgress(store, progress, {});
    const { mails, skipped, share } = progress;
    await importJob.enqueue(store, { id, mailboxId, since, before: { mails, skipped, share }, remainders });
  } catch (error) {
    await failImport(store, progress, error);
  }
}

export async function importSample(store: Store, mailbox: Mailbox, language: Locale): Promise<Import> {
  const { sampleHistory } = await import("./sample-history.ts");
  const arrivals = await readArrivals(mailbox, await sampleHistory(mailbox.createdAt, language));
  return store.transaction(async () => {
    const progress = await beginImport(store, mailbox.id);
    await keepAsHistory(store, progress, arrivals, 1);
    await saveProgress(store, progress, { status: "done" });
    return progress;
  }, mailbox.id);
}
