import { type SortroomError, unavailable } from "#platform/base/errors.ts";
import { startPump } from "#platform/base/pump.ts";
import { backOff, MINUTE, SECOND } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { forgetAccessToken } from "./accounts.ts";
import { type Flagged, watchFlags } from "./answered.ts";
import { recordAttempts } from "./attempts.ts";
import { type FolderReader, readFolder } from "./folder-reader.ts";
import { explainImap, notStored, recordProblem, recordSync } from "./health.ts";
import { connectMailbox, findFolders, STALL_TIMEOUT, supports } from "./imap.ts";
import { isLoginProblem } from "./problems.ts";
import type { Mailbox } from "./schema.ts";
import { type Receive, type Sync, syncFolders } from "./sync.ts";
import type { Unstored } from "./unstored.ts";
import { startWriter } from "./writer.ts";

export interface Watcher {
  /**
   * Asks the server now. Resolves once INBOX and Sent are stored, and rejects when the mailbox is offline. With `early`
   * it does not wait out a backlog, and says instead whom that concerns.
   */
  catchUp(options?: { early: boolean }): Promise<Unstored | undefined>;
  /**
   * The last look before these drafts leave: at the flags of mail outside INBOX, and at their copies in the Drafts
   * folder, which it withdraws. Returns those that a person changed there, which must not leave.
   */
  release(draftIds: string[]): Promise<string[]>;
  stop(): Promise<void>;
}

/** A dead connection shows within `poll` plus `stallTimeout`. */
const PACE = { poll: 25 * SECOND, pollWithoutIdle: 10 * SECOND, stallTimeout: STALL_TIMEOUT, firstRetry: SECOND };

interface Options extends Partial<typeof PACE> {
  onAnswered?(flagged: Flagged[]): Promise<void>;
}

/** Keeps a mailbox's INBOX and Sent in step with the store, on a connection each, and makes changes on a third. */
export function watchMailbox(store: Store, watched: Mailbox, receive: Receive, options: Options = {}): Watcher {
  const { onAnswered = async () => {}, ...pace } = { ...PACE, ...options };
  const mailbox = { ...watched };
  forgetAccessToken(store, mailbox.id);
  const sync: Sync = {
    store,
    mailbox,
    receive: (fetched, commit) => receive(fetched, commit).catch((error) => Promise.reject(notStored(error))),
    filed: new Set(),
    failures: new Map(),
    attempts: recordAttempts(store, mailbox.id, "watcher"),
    flags: watchFlags(store, mailbox.id, onAnswered),
    onBacklog(ask) {
      askAhead = ask;
      wakeEarly?.(ask);
    },
  };
  /** Set while a backlog is being stored. */
  let askAhead: (() => Promise<Unstored>) | undefined;
  let wakeEarly: ((ask: typeof askAhead) => void) | undefined;
  let session = new AbortController();
  let readers: FolderReader[] = [];
  let next: PromiseWithResolvers<undefined> | undefined;
  let offline: { error: SortroomError; failures: number; retryAt: number } | undefined;
  let pollAt = 0;
  let stopped = false;

  async function open(direction: "in" | "out", path: string) {
    const { signal } = session;
    const client = await connectMailbox(store, mailbox.id, { stallTimeout: pace.stallTimeout, signal });
    client.once("close", () => signal.aborted || pump.wake());
    readers.push(await readFolder(store, mailbox, { client, direction }, path, pump.wake));
    signal.throwIfAborted();
  }

  function disconnect() {
    session.abort();
    if (!stopped) session = new AbortController();
    readers = [];
  }

  async function syncOnce() {
    const fresh = readers.length === 0;
    const polling = performance.now() >= pollAt;
    if (fresh) await open("in", "INBOX");
    const [inbox, sent] = readers;
    if (inbox && !sent) {
      const path = (await findFolders(inbox.client, mailbox.settings.folders)).sent;
      if (path) await open("out", path);
    }
    await syncFolders(sync, readers, polling && !fresh).finally(() => {
      askAhead = undefined;
    });
    if (inbox) await sync.flags.lookInInbox(inbox);
    const notified = inbox && supports(inbox.client, "IDLE");
    if (fresh || polling) pollAt = performance.now() + (notified ? pace.poll : pace.pollWithoutIdle);
    await recordSync(store, mailbox, fresh);
  }

  async function pass(): Promise<number> {
    if (offline && performance.now() < offline.retryAt) return offline.retryAt - performance.now();
    const waiting = next;
    next = undefined;
    const established = readers.length > 0;
    try {
      await syncOnce().catch((error) => {
        // Servers end connections as a matter of routine, so only a new one that fails is a problem.
        if (!established || stopped) throw error;
        disconnect();
        return syncOnce();
      });
    } catch (cause) {
      disconnect();
      return fail(cause, waiting);
    }
    if (!established) writer.wake();
    offline = undefined;
    waiting?.resolve(undefined);
    if (!next) for (const reader of readers) reader.idle();
    return pollAt - performance.now();
  }

  async function fail(cause: unknown, waiting: typeof next): Promise<number> {
    const error = await explainImap(store, mailbox.id, cause).catch(notStored);
    const failures = offline?.failures ?? 0;
    // Providers lock an account that keeps trying a wrong password.
    const delay = backOff(failures, pace.firstRetry, isLoginProblem(error.problem) ? 10 * MINUTE : MINUTE / 2);
    offline = { error, failures: failures + 1, retryAt: performance.now() + delay };
    waiting?.reject(error);
    next?.reject(error);
    next = undefined;
    if (!stopped) await recordProblem(store, mailbox, error.problem);
    return delay;
  }

  const pump = startPump("mailbox sync", pass);
  const writer = startWriter(store, mailbox, {
    stallTimeout: pace.stallTimeout,
    filed: sync.filed,
    isOnline: () => readers.length > 0,
  });

  function allStored(): Promise<undefined> {
    next ??= Promise.withResolvers();
    pump.wake();
    return next.promise;
  }

  function backlogBegins(): Promise<typeof askAhead> {
    return new Promise((resolve) => {
      wakeEarly = resolve;
    });
  }

  return {
    async catchUp({ early } = { early: false }) {
      if (stopped || (offline && !(early && askAhead))) throw offline?.error ?? notWatched();
      if (!early) return allStored();
      const ask = askAhead ?? (await Promise.race([allStored(), backlogBegins()]));
      // Its commands end an IDLE, should the backlog be over first.
      return ask?.().finally(pump.wake);
    },
    release: (draftIds) => writer.release(draftIds, (lend) => sync.flags.lookInFolders(draftIds, lend)),
    async stop() {
      stopped = true;
      disconnect();
      await Promise.all([pump.stop(), writer.stop()]);
      next?.reject(notWatched());
    },
  };
}

function notWatched() {
  return unavailable("mailbox-reconnecting", "Sortroom is reconnecting to this mailbox.", "Wait a moment.");
}
