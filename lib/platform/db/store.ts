import { AsyncLocalStorage } from "node:async_hooks";
import { EventEmitter } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { perObject } from "#platform/base/caches.ts";
import type { Config } from "#platform/base/config.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { isEmptyFile } from "./damage.ts";
import { DATABASE_FILE, dialect } from "./dialect.ts";
import type { Driver, Listener } from "./driver.ts";
import { type Condition, LOST, watchCondition } from "./failures.ts";
import { hasHeldInstallation, markFolder } from "./folder-mark.ts";
import { migrate, withFormat } from "./migrate.ts";
import type { LinkEnd, LinkMessage } from "./thread-link.ts";
import { openVault, type Vault } from "./vault.ts";

/** What every service is handed. `db` and `insertAll` join the caller's open transaction by themselves. */
export interface Store extends Pick<Driver, "db" | "insertAll" | "close"> {
  config: Config;
  readonly vault: Vault;
  condition: Condition;
  /** This is the store of the pages' thread, which leaves changes, flows and models to the worker's. */
  forPages?: true;
  /** For lib/platform alone. */
  driver: Driver;
  /**
   * Nested calls join the outer transaction. Never wait on the network inside one.
   * Whatever changes a mailbox's conversations, runs or drafts names its id as `lock`.
   */
  transaction<Result>(work: () => Promise<Result>, lock?: string): Promise<Result>;
  /** Tells every process, once the open transaction has committed. A hint only: state lives in tables. */
  publish(topic: string, key?: string): Promise<void>;
  /** No key means that anything under the topic may have changed. Returns how to unsubscribe. */
  subscribe(topic: string, listener: (key?: string) => void): () => void;
}

interface Pending {
  open: boolean;
  locks: Set<string>;
  notices: Map<string, [topic: string, key?: string]>;
}

interface Opening {
  /** Fills the database. It commits together with the tables, so that a failure leaves nothing that could pass for new. */
  restore?(store: Store): Promise<void>;
  /** To the store of this process's other thread. */
  link?: LinkEnd;
}

/** Refuses to begin anew where data has been lost, unless it is being restored. */
export async function openStore(config: Config, { restore, link }: Opening = {}): Promise<Store> {
  mkdirSync(config.dataDir, { recursive: true, mode: 0o700 });
  const events = new EventEmitter().setMaxListeners(0);
  const emit: Listener = (topic, key) => {
    for (const name of topic ? [topic] : events.eventNames()) events.emit(name, key);
  };
  const tell = (message: LinkMessage) => link?.port.postMessage(message);
  const condition = watchCondition((finding) => tell({ finding }));
  link?.port.on("message", (heard: LinkMessage) =>
    "notice" in heard ? emit(...heard.notice) : condition.heard(heard.finding),
  );
  /** PostgreSQL tells the other thread itself, as it does other processes. */
  function notify(topic: string, key?: string) {
    emit(topic, key);
    if (dialect === "sqlite") tell({ notice: [topic, key] });
  }
  const file = join(config.dataDir, DATABASE_FILE);
  const requireNotLost = () => {
    if (!restore && hasHeldInstallation(config)) throw new SortroomError("unavailable", LOST);
  };
  if (dialect === "sqlite" && isEmptyFile(file)) requireNotLost();
  const driver =
    dialect === "postgres"
      ? await (await import("./postgres.ts")).openPostgres(config.env.DATABASE_URL ?? "", emit)
      : (await import("./sqlite.ts")).openSqlite(file, condition.note, link);
  const current = new AsyncLocalStorage<Pending>();

  async function transaction<Result>(work: () => Promise<Result>, lock?: string): Promise<Result> {
    const outer = current.getStore();
    if (outer?.open) {
      if (lock && !outer.locks.has(lock)) await driver.lock(lock);
      if (lock) outer.locks.add(lock);
      return work();
    }
    const pending: Pending = { open: true, locks: new Set(), notices: new Map() };
    const result = await driver
      .transact(() =>
        current
          .run(pending, () => transaction(work, lock))
          .finally(() => {
            pending.open = false;
          }),
      )
      .catch((error) => {
        condition.note(error);
        throw error;
      });
    for (const [topic, key] of pending.notices.values()) notify(topic, key);
    return result;
  }

  async function publish(topic: string, key?: string) {
    const pending = current.getStore();
    if (!pending?.open) notify(topic, key);
    else if (pending.notices.has(`${topic} ${key}`)) return;
    else pending.notices.set(`${topic} ${key}`, [topic, key]);
    await driver.announce(topic, key);
  }

  let vault: Vault | undefined;
  const store: Store = {
    config,
    driver,
    db: driver.db,
    insertAll: async (table, rows) => (rows.length > 0 ? driver.insertAll(table, rows) : undefined),
    close: driver.close,
    get vault() {
      vault ??= openVault(config);
      return vault;
    },
    condition,
    transaction,
    publish,
    subscribe(topic, listener) {
      events.on(topic, listener);
      return () => void events.off(topic, listener);
    },
  };
  // A restore erases, which takes the keys, and migrates only a database that nobody has used.
  driver.enforceKeys?.(restore !== undefined);
  await withFormat(store, async (format) => {
    if (format === 0) requireNotLost();
    await migrate(store);
    await restore?.(store);
  }).catch(async (error) => {
    await driver.close();
    throw error;
  });
  driver.enforceKeys?.(true);
  // Only now, since the secret and the mark both say that the folder has an installation.
  vault ??= openVault(config);
  markFolder(config);
  return store;
}

/** One value for each store, made on first use: a cache, a limiter, a prepared query. */
export function perStore<Value>(create: (store: Store) => Value): (store: Store) => Value {
  return perObject(create);
}

/** Likewise, for what a process must have only once: a model's limiter, the encoder, the learners. */
export function perWorker<Value>(create: (store: Store) => Value): (store: Store) => Value {
  const ofStore = perStore(create);
  return (store) => {
    if (store.forPages) throw new Error("This is the worker's. An operation that reads it must be `inWorker`.");
    return ofStore(store);
  };
}
