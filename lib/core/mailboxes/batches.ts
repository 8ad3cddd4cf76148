import type { ImapFlow } from "imapflow";
import { LARGE_MAIL_BYTES, MAX_MAIL_BYTES } from "#engine/mail/limits.ts";
import type { Problem } from "#platform/base/errors.ts";
import type { Unread } from "./cursor.ts";
import { confirmed } from "./imap.ts";
import { fetchUids } from "./listing.ts";

export interface Fetched {
  /** Null when the mail was not fetched: it is over the size limit, or there is a `problem`. */
  source: Buffer | null;
  /** Its headers, when there is no `source`. */
  head?: Buffer;
  problem?: Problem;
  direction: "in" | "out";
  history: boolean;
  receivedAt: number;
  location: { folder: string; uidValidity: string; uid: number } | null;
}

/** A selected folder. */
export interface Origin {
  client: ImapFlow;
  direction: Fetched["direction"];
}

export interface Wanted<From extends Origin = Origin> extends Unread {
  from: From;
  /** The server has failed to hand it over too often. */
  unfetchable?: boolean;
  /** Reading it has ended the process too often. */
  deadly?: boolean;
}

/** Storing a batch holds up people's decisions, for about a fifth of a millisecond a mail. */
const BATCH_COUNT = 150;
/** A backlog begins with a few, which are answered while the parser's thread is starting. */
const FIRST_COUNT = 8;
const BATCH_BYTES = 2 * 1024 * 1024;
const SLICE_BYTES = 2 * 1024 * 1024;
const HEAD_BYTES = 64 * 1024;

/** One batch is fetched while the one before is parsed and the one before that is stored. */
const KEPT_AT_ONCE = 3;
export const MOST_IN_FLIGHT = KEPT_AT_ONCE * BATCH_COUNT;

/** Hands over the mail in bounded batches. `keep` may prepare a batch at once, and must await `turn` before it stores it. */
export async function inBatches<Item extends Wanted>(
  wanted: Item[],
  keep: (fetched: Fetched[], batch: Item[], turn: Promise<void>) => Promise<void>,
  fetch: (batch: Item[]) => Promise<Fetched[]> = fetchBatch,
): Promise<void> {
  const keeping: Promise<void>[] = [];
  try {
    for (const batch of split(wanted)) {
      const fetched = await fetch(batch);
      const kept = keep(fetched, batch, keeping.at(-1) ?? Promise.resolve());
      // Its failure is heard in its turn, below.
      kept.catch(() => {});
      keeping.push(kept);
      await keeping.at(-KEPT_AT_ONCE);
    }
    for (const kept of keeping) await kept;
  } finally {
    // Or a retry could overtake a batch that is being stored.
    await Promise.allSettled(keeping);
  }
}

function* split<Item extends Wanted>(wanted: Item[]): Generator<Item[]> {
  let batch: Item[] = [];
  let bytes = 0;
  let most = wanted.length > MOST_IN_FLIGHT ? FIRST_COUNT : BATCH_COUNT;
  for (const mail of wanted) {
    const size = isFetchable(mail) ? mail.size : HEAD_BYTES;
    if (batch.length >= most || (batch.length > 0 && bytes + size > BATCH_BYTES)) {
      yield batch;
      batch = [];
      bytes = 0;
      most = BATCH_COUNT;
    }
    batch.push(mail);
    bytes += size;
  }
  if (batch.length > 0) yield batch;
}

/** Interleaves two folders by time, each in its own order, so that a reply follows the mail that it answers. */
export function byArrival<Item extends Wanted>(received: Item[] = [], sent: Item[] = []): Item[] {
  const merged: Item[] = [];
  let next = 0;
  for (const mail of received) {
    for (let reply = sent[next]; reply && reply.arrivedAt < mail.arrivedAt; reply = sent[++next]) merged.push(reply);
    merged.push(mail);
  }
  return merged.concat(sent.slice(next));
}

/** Mail that was deleted since it was listed is left out. */
export async function fetchBatch(batch: Wanted[]): Promise<Fetched[]> {
  const folders = [...Map.groupBy(batch, ({ from }) => from)];
  const bytes = new Map((await Promise.all(folders.map(([from, mails]) => fetchBytes(from, mails)))).flat());
  return batch.flatMap((mail): Fetched[] => {
    const { client, direction } = mail.from;
    const { path, uidValidity } = confirmed(client, client.mailbox);
    const location = { folder: path, uidValidity: String(uidValidity), uid: mail.uid };
    const facts = { direction, history: mail.history, receivedAt: Math.min(mail.arrivedAt, Date.now()), location };
    if (mail.unfetchable) return [{ ...facts, source: null, ...placeholder(location) }];
    const source = bytes.get(mail);
    if (!source) return [];
    if (isFetchable(mail)) return [{ ...facts, source }];
    return [{ ...facts, source: null, head: headOf(source), problem: mail.deadly ? TOO_HEAVY : undefined }];
  });
}

async function fetchBytes({ client }: Origin, mails: Wanted[]) {
  const uidsOf = (some: Wanted[]) => some.map(({ uid }) => uid);
  const oversized = mails.filter((mail) => !isFetchable(mail) && !mail.unfetchable);
  const { small = [], large = [] } = Object.groupBy(mails.filter(isFetchable), ({ size }) =>
    size > LARGE_MAIL_BYTES ? "large" : "small",
  );
  const rows = [
    ...(await fetchUids(client, uidsOf(small), { uid: true, source: true })),
    ...(await fetchUids(client, uidsOf(oversized), { uid: true, source: { maxLength: HEAD_BYTES } })),
  ];
  const sources = new Map(rows.map(({ uid, source }) => [uid, source]));
  for (const mail of large) sources.set(mail.uid, await fetchInSlices(client, mail));
  const missing = uidsOf(mails.filter(({ uid, unfetchable }) => !unfetchable && !sources.get(uid)));
  if (missing.length > 0) {
    // Some servers say OK and leave out a mail that they cannot read just now. That must not pass for a deletion.
    await client.noop();
    confirmed(client, (await fetchUids(client, missing, { uid: true })).length === 0);
  }
  return mails.map((mail) => [mail, sources.get(mail.uid)] as const);
}

/** imapflow would hold the whole mail twice, once in small pieces whose memory the process keeps for good. */
async function fetchInSlices(client: ImapFlow, { uid, size }: Wanted): Promise<Buffer | undefined> {
  const whole = Buffer.alloc(size + SLICE_BYTES);
  // Slices overlap by a byte, since an empty one could not be told from a mail that is gone.
  for (let start = 0; ; ) {
    const [row] = await fetchUids(client, [uid], { uid: true, source: { start, maxLength: SLICE_BYTES } });
    const slice = row?.source;
    // A server may also ignore the range.
    if (!slice || slice.length > SLICE_BYTES) return slice;
    const end = start + slice.length;
    // Some servers only estimate the size.
    if (end > whole.length) return (await fetchUids(client, [uid], { uid: true, source: true }))[0]?.source;
    slice.copy(whole, start);
    if (slice.length <= 1 || (slice.length < SLICE_BYTES && end >= size)) return whole.subarray(0, end);
    start = end - 1;
  }
}

function isFetchable(mail: Wanted): boolean {
  return mail.size <= MAX_MAIL_BYTES && !mail.unfetchable && !mail.deadly;
}

function headOf(start: Buffer): Buffer {
  const end = start.indexOf("\r\n\r\n");
  return end < 0 ? start : start.subarray(0, end + 4);
}

const TOO_HEAVY: Problem = {
  code: "mail-too-heavy",
  message: "Sortroom stopped twice while reading this mail, probably for lack of memory, and has set it aside.",
  remedy: "Open it in your mail program, then close it here. Later mail is not held up.",
};

function placeholder({ folder, uidValidity, uid }: NonNullable<Fetched["location"]>) {
  const problem: Problem = {
    code: "mail-unfetchable",
    message: `The mail server keeps failing to hand over message ${uid} in ${folder}.`,
    remedy: "Open it in your mail program. Later mail is not held up.",
    values: { folder, uid },
  };
  const head = Buffer.from(`Message-ID: <${uidValidity}.${uid}@sortroom.invalid>\r\nSubject: UID ${uid}\r\n\r\n`);
  return { head, problem };
}
