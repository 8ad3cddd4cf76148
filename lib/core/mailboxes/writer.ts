import type { ImapFlow } from "imapflow";
import pLimit from "p-limit";
import { log } from "#platform/base/log.ts";
import { startPump } from "#platform/base/pump.ts";
import { backOff, MINUTE, SECOND } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import type { Lend } from "./answered.ts";
import { explainImap } from "./health.ts";
import { connectMailbox, type Folders, findFolders } from "./imap.ts";
import { findMirrors, releaseMirrors, updateMirrors } from "./mirrors.ts";
import type { Mailbox } from "./schema.ts";
import { queueSettled } from "./settled.ts";
import { hasTasks, workTasks } from "./tasks.ts";

/** The one connection that changes things on the server. */
export interface Desk {
  store: Store;
  mailbox: Mailbox;
  client: ImapFlow;
  folders: Folders;
  /** Tells the sync which Sent copies are our own. */
  filed: Set<string>;
}

/** Lends the desk, connecting first if need be. */
export type OpenDesk = () => Promise<Desk>;

/** Does a few commands' worth of work with nobody else at the desk. Between turns, any folder may get selected. */
export type InTurn = <Result>(work: (openDesk: OpenDesk) => Promise<Result>) => Promise<Result>;

interface Options {
  stallTimeout: number;
  filed: Set<string>;
  isOnline(): boolean;
}

/** Changes wait for this long a lull, so that they never compete with replies going out... */
const LULL = 250;
/** ...but no longer than this. */
const LONGEST_WAIT = 15 * SECOND;
const HANG_UP_AFTER = 20 * SECOND;
/** Notices tell of every new task. This covers one that was lost. */
const LOOK_AGAIN = 2 * MINUTE;

/** Makes the changes that flows and settings ask for. It holds a connection only while there are some. */
export function startWriter(store: Store, mailbox: Mailbox, { stallTimeout, filed, isOnline }: Options) {
  const stopping = new AbortController();
  const queue = pLimit(1);
  let releasing: Promise<unknown> | undefined;
  let expectsRelease = false;
  let desk: Desk | undefined;
  let usedAt = 0;
  let stirredAt = 0;
  let waitingSince: number | undefined;
  let failures = 0;
  let retryAt = 0;

  const openDesk: OpenDesk = async () => {
    usedAt = performance.now();
    if (desk?.client.usable) return desk;
    const client = await connectMailbox(store, mailbox.id, { stallTimeout, signal: stopping.signal });
    desk = { store, mailbox, client, filed, folders: { all: [] } };
    desk.folders = await findFolders(client, mailbox.settings.folders);
    return desk;
  };

  function hangUp() {
    desk?.client.close();
    desk = undefined;
  }

  /** A reply that is about to leave goes first. */
  const inTurn: InTurn = async (work) => {
    await releasing;
    return queue(work, openDesk);
  };

  function forCaller<Result>(work: () => Promise<Result>): Promise<Result> {
    return queue(() =>
      work().catch(async (error) => {
        hangUp();
        throw await explainImap(store, mailbox.id, error);
      }),
    );
  }

  /** Returns how long to rest. */
  async function round(): Promise<number> {
    await queueSettled(store, mailbox);
    const anyTasks = await hasTasks(store, mailbox.id);
    const moreTasks = anyTasks && (await workTasks(store, mailbox, inTurn));
    const moreMirrors = await updateMirrors(store, mailbox, inTurn);
    await queue(() => performance.now() - usedAt >= HANG_UP_AFTER && hangUp());
    if (moreMirrors || moreTasks) return 0;
    return anyTasks || desk ? HANG_UP_AFTER : LOOK_AGAIN;
  }

  async function release(draftIds: string[], lookFirst: (lend: Lend) => Promise<void>): Promise<string[]> {
    await lookFirst((work) => forCaller(async () => work((await openDesk()).client)));
    if (!mailbox.settings.mirrorDrafts && (await findMirrors(store, draftIds)).length === 0) return [];
    return forCaller(() => releaseMirrors(store, openDesk, draftIds));
  }

  const pump = startPump("mailbox writer", async () => {
    const now = performance.now();
    if (!isOnline()) return HANG_UP_AFTER;
    if (now < retryAt) return retryAt - now;
    waitingSince ??= now;
    try {
      if (expectsRelease) {
        expectsRelease = false;
        await queue(openDesk);
      }
      if (now - stirredAt < LULL && now - waitingSince < LONGEST_WAIT) return LULL - (performance.now() - stirredAt);
      const rest = await round();
      failures = 0;
      if (rest > 0) waitingSince = undefined;
      return rest;
    } catch (error) {
      await queue(hangUp);
      if (!stopping.signal.aborted)
        log.warn({ error, mailbox: mailbox.id }, "changes to the mailbox failed and will be retried");
      retryAt = performance.now() + backOff(failures++, SECOND / 2, MINUTE);
      return retryAt - performance.now();
    }
  });

  function stir(key = mailbox.id) {
    if (key !== mailbox.id) return;
    stirredAt = performance.now();
    pump.wake();
  }
  const followsInbox = mailbox.settings.mirrorDrafts || mailbox.settings.whenSettled !== "nothing";
  const subscriptions = ["mailbox-tasks", ...(followsInbox ? ["inbox"] : [])].map((topic) =>
    store.subscribe(topic, stir),
  );

  if (mailbox.settings.mirrorDrafts) subscriptions.push(store.subscribe("outbox", connectAhead));

  /** An approved draft's copy must be withdrawn before it leaves, and signing in takes longer than that does. */
  function connectAhead(key?: string) {
    if (key !== mailbox.id) return;
    expectsRelease = true;
    pump.wake();
  }

  return {
    wake: pump.wake,
    /** Withdraws the drafts' copies, after `lookFirst` has had the connection. Other changes wait for both. */
    release(draftIds: string[], lookFirst: (lend: Lend) => Promise<void>): Promise<string[]> {
      const released = release(draftIds, lookFirst);
      releasing = released.catch(() => {});
      return released;
    },
    async stop() {
      for (const unsubscribe of subscriptions) unsubscribe();
      stopping.abort();
      await pump.stop();
    },
  };
}
