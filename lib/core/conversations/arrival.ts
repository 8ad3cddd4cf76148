import { extname } from "node:path";
import Tinypool from "tinypool";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { encryptionProblem, LARGE_MAIL_BYTES } from "#engine/mail/limits.ts";
import { makeRoom } from "#platform/base/garbage.ts";
import { SECOND } from "#platform/base/time.ts";
import parseBatch, { type Batch, type Parsed, type Unparsed } from "./parse-batch.ts";
import type { Message } from "./schema.ts";

/** A message as it came from a server or a file. */
export type Delivered = Unparsed & Pick<Message, "source" | "direction" | "history" | "location">;

export type Arrival = Delivered & Parsed;

/** Less than this is parsed sooner than a thread can be asked. */
const WORTH_A_THREAD = 64 * 1024;
/** A backlog of small mail stays below this, and is not slowed by collections. */
const WORTH_MAKING_ROOM = 1024 * 1024;

let thread: Tinypool | undefined;

/** A backlog is parsed on a second core, so that pages and replies do not wait for it. */
export async function readArrivals(mailbox: Mailbox, delivered: Delivered[]): Promise<Arrival[]> {
  const batch: Batch = {
    ours: [mailbox.address, ...mailbox.settings.aliases],
    groups: mailbox.settings.groups,
    forms: mailbox.settings.forms,
    authservId: mailbox.settings.authservId,
    messages: delivered.map(({ source, head, problem, receivedAt }) => ({ source, head, problem, receivedAt })),
  };
  const size = delivered.reduce((total, { source }) => total + (source?.length ?? 0), 0);
  // The thread would need a copy of a large mail, and collect it when it pleased.
  const isLarge = delivered.some(({ source }) => source && source.length > LARGE_MAIL_BYTES);
  const parsed: Parsed[] = await (size < WORTH_A_THREAD || isLarge ? parseBatch(batch) : parserThread().run(batch));
  // Storing copies each source twice.
  if (size > WORTH_MAKING_ROOM) await makeRoom(2 * size);
  return delivered.map((message, position) => {
    const arrival = { ...message, ...(parsed[position] as Parsed) };
    // History and our own sent mail need no answer, and are kept as they are.
    const unreadable = message.direction === "in" && !message.history && encryptionProblem(arrival.mail);
    return unreadable ? { ...arrival, problem: unreadable } : arrival;
  });
}

/** It starts with its first task, and gives its memory back when it has been idle. */
function parserThread(): Tinypool {
  // The task is beside this file both in lib/ and in the bundle.
  const filename = new URL(`./parse-batch${extname(import.meta.url)}`, import.meta.url).href;
  // Left alone on a large machine, V8 lets new objects take 128 MB in each thread, and old ones four times their need.
  const resourceLimits = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 256 };
  thread ??= new Tinypool({ filename, minThreads: 0, maxThreads: 1, idleTimeout: 20 * SECOND, resourceLimits });
  return thread;
}
