import type { ImapFlow } from "imapflow";
import pLimit from "p-limit";
import { log } from "#platform/base/log.ts";
import { startPump } from "#platform/base/pump.ts";
import { backOff, MINUTE, SECOND } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { explainImap } from "./health.ts";
import { connectMailbox, type Folders, findFolders } from "./imap.ts";
import { findMirrors, releaseMirrors, updateMirrors } from "./mirrors.ts";
import type { Mailbox } from "./schema.ts";
import { queueSettled } from "./settled.ts";
import { workTasks } from "./tasks.ts";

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

/** Makes the changes that flows and settings ask for. It holds a connection only while there are some. */
export function startWriter(store: Store, mailbox: Mailbox, { stallTimeout, filed, isOnline }: Options) {
  const stopping = new AbortController();
  const inTurn = pLimit(1);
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

  function atDesk<Result>(work: () => Promise<Result>): Promise<Result> {
    return inTurn(() =>
      work().catch((error) => {
        hangUp();
        throw error;
      }),
    );
  }

  function forCaller<Result>(work: () => Promise<Result>): Promise<Result> {
    return atDesk(work).catch(async (error) => Promise.reject(await explainImap(store, mailbox.id, error)));
  }

  async function round(): Promise<boolean> {
    await queueSettled(store, mailbox);
    const moreTasks = await workTasks(store, mailbox, openDesk);
    const moreMirrors = await updateMirrors(store, mailbox, openDesk);
    if (performance.now() - usedAt >= HANG_UP_AFTER) hangUp();
    return moreMirrors || moreTasks;
  }

  const pump = startPump("mailbox writer", async () => {
    const now = performance.now();
    if (!isOnline()) return HANG_UP_AFTER;
    if (now < retryAt) return retryAt - now;
    waitingSince ??= now;
    if (now - stirredAt < LULL && now - waitingSince < LONGEST_WAIT) return LULL - (now - stirredAt);
    try {
      const more = await atDesk(round);
      failures = 0;
      if (more) return 0;
      waitingSince = undefined;
      return HANG_UP_AFTER;
    } catch (error) {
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

  return {
    wake: pump.wake,
    lend: (work: (client: ImapFlow) => Promise<void>) => forCaller(async () => work((await openDesk()).client)),
    async release(draftIds: string[]): Promise<string[]> {
      if (!mailbox.settings.mirrorDrafts && (await findMirrors(store, draftIds)).length === 0) return [];
      return forCaller(() => releaseMirrors(store, openDesk, draftIds));
    },
    async stop() {
      for (const unsubscribe of subscriptions) unsubscribe();
      stopping.abort();
      await pump.stop();
    },
  };
}
