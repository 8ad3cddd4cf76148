import { setImmediate } from "node:timers/promises";
import { type Arrival, readArrivals } from "#core/conversations/arrival.ts";
import { withAuthservId } from "#core/mailboxes/authserv.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { isAmong } from "#engine/mail/address.ts";
import { splitMbox } from "#engine/mail/mbox.ts";
import { type Problem, SortroomError } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import { beginImport, failImport, type Import, keepAsHistory, noteHandled, saveProgress } from "./progress.ts";

const BATCH = { mails: 50, bytes: 8 * 1024 * 1024 };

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
    await keepAsHistory(store, progress, arrivals, size ? Math.min(1, read / size) : 0);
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
    await saveProgress(store, progress, { status: "done", share: 1 });
    return progress;
  } catch (error) {
    await failImport(store, progress, error);
    throw error;
  }
}

/** An mbox keeps the flag in a header: Thunderbird's as a bit, the others' as a letter. */
function isMarkedAnswered({ mail }: Arrival): boolean {
  return mail.headers.some(
    ([name, value]) =>
      (name === "x-status" && value.includes("A")) || (name === "x-mozilla-status" && Number.parseInt(value, 16) & 2),
  );
}

const NOT_AN_MBOX: Problem = {
  code: "not-an-mbox",
  message: "The file holds no mail that can be read.",
  remedy: "Export the mailbox as mbox, and unpack it first if it is a zip archive.",
};
