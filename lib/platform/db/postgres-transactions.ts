import { AsyncLocalStorage } from "node:async_hooks";
import pLimit from "p-limit";
import pg from "pg";

/** Transactions leave this many of the pool's connections to single statements, such as the renewal of leases. */
const KEPT_FREE = 3;

interface Transaction {
  open: boolean;
  /** Set by its first statement. */
  client?: Promise<pg.PoolClient>;
  /** Sent with the commit. */
  last: string[];
  ended: Promise<void>;
}

/**
 * Sends each statement to the caller's transaction, if there is one. A transaction takes a connection only when it can
 * use it, and `begin` and `commit` share their round trips with its lock and its notices.
 */
export function transactionsOn(pool: pg.Pool) {
  const current = new AsyncLocalStorage<Transaction>();
  const slots = pLimit(pool.options.max - KEPT_FREE);
  const lastInLine = new Map<string, Promise<void>>();

  function joined(): Transaction | undefined {
    const transaction = current.getStore();
    return transaction?.open ? transaction : undefined;
  }

  /** Those that want the same lock wait here, or one busy mailbox would hold every connection. */
  async function awaitTurn(lock: string, { ended }: Transaction) {
    const before = lastInLine.get(lock);
    lastInLine.set(lock, ended);
    void ended.then(() => lastInLine.get(lock) === ended && lastInLine.delete(lock));
    await before;
  }

  async function begin(transaction: Transaction, lock?: string): Promise<pg.PoolClient> {
    if (lock) await awaitTurn(lock, transaction);
    await new Promise<void>((granted) =>
      slots(() => {
        granted();
        return transaction.ended;
      }),
    );
    const client = await pool.connect();
    await client.query(lock ? `begin; ${locking(lock)}` : "begin").catch((error) => {
      client.release(true);
      throw error;
    });
    return client;
  }

  async function query(statement: pg.QueryConfig | pg.QueryArrayConfig, values?: unknown[]): Promise<pg.QueryResult> {
    const transaction = joined();
    if (!transaction) return pool.query(statement, values);
    transaction.client ??= begin(transaction);
    return (await transaction.client).query(statement, values);
  }

  async function transact<Result>(work: () => Promise<Result>): Promise<Result> {
    if (joined()) return work();
    const { promise: ended, resolve: end } = Promise.withResolvers<void>();
    const transaction: Transaction = { open: true, last: [], ended };
    let broken = false;
    try {
      const result = await current.run(transaction, work).finally(() => {
        transaction.open = false;
      });
      const client = await transaction.client;
      if (client) await client.query([...transaction.last, "commit"].join(";"));
      else if (transaction.last.length > 0) await pool.query(transaction.last.join(";"));
      return result;
    } catch (error) {
      await transaction.client
        ?.then((client) => client.query("rollback"))
        .catch(() => {
          broken = true;
        });
      throw error;
    } finally {
      (await transaction.client?.catch(() => undefined))?.release(broken);
      end();
    }
  }

  return {
    query,
    transact,
    async lock(name: string): Promise<void> {
      const transaction = joined();
      if (!transaction || transaction.client) return void (await query({ text: locking(name) }));
      transaction.client = begin(transaction, name);
      await transaction.client;
    },
    async notify(channel: string, payload: string): Promise<void> {
      const text = `notify ${channel}, ${pg.escapeLiteral(payload)}`;
      const transaction = joined();
      if (transaction) transaction.last.push(text);
      else await pool.query(text);
    },
  };
}

const locking = (name: string) => `select pg_advisory_xact_lock(hashtextextended(${pg.escapeLiteral(name)}, 0))`;
