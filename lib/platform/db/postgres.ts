import { AsyncLocalStorage } from "node:async_hooks";
import { drizzle } from "drizzle-orm/node-postgres";
import pg from "pg";
import { messageOf, unavailable } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { log } from "#platform/base/log.ts";
import { startPump } from "#platform/base/pump.ts";
import { SECOND } from "#platform/base/time.ts";
import { postgresJobs } from "#platform/jobs/postgres-queue.ts";
import type { Driver, Listener } from "./driver.ts";

const CHANNEL = "sortroom";
/** Keeps a statement under PostgreSQL's 65,535 parameters. */
const ROWS_PER_INSERT = 500;

export async function openPostgres(connectionString: string, listener: Listener): Promise<Driver> {
  // The time-out frees the locks of a process that froze inside a transaction.
  const options = {
    connectionString,
    connectionTimeoutMillis: 10 * SECOND,
    idle_in_transaction_session_timeout: 20 * SECOND,
  };
  const pool = new pg.Pool({ ...options, max: 10 });
  pool.on("error", (error) => log.warn({ error }, "database connection lost"));
  // A client that is checked out reports a lost connection through its next query.
  pool.on("connect", (client) => client.on("error", () => {}));
  await pool.query("select 1").catch((error) => {
    throw unavailable(
      "database-unreachable",
      `PostgreSQL cannot be reached: ${messageOf(error)}.`,
      "Check DATABASE_URL and that the server is running.",
    );
  });

  const current = new AsyncLocalStorage<{ client?: pg.PoolClient }>();
  const connection = () => current.getStore()?.client ?? pool;
  const router = { query: (query: pg.QueryConfig, values: unknown[]) => connection().query(query, values) };
  const db = drizzle({ client: router as pg.Client, casing: "snake_case" });
  const execute = async (text: string, values: unknown[] = []) =>
    (await connection().query({ text, values, rowMode: "array" })).rows;

  async function transact<Result>(work: () => Promise<Result>): Promise<Result> {
    if (current.getStore()?.client) return work();
    const client = await pool.connect();
    const transaction: { client?: pg.PoolClient } = { client };
    let broken = false;
    try {
      await client.query("begin");
      const result = await current.run(transaction, work);
      await client.query("commit");
      return result;
    } catch (error) {
      await client.query("rollback").catch(() => {
        broken = true;
      });
      throw error;
    } finally {
      transaction.client = undefined;
      client.release(broken);
    }
  }

  const self = newId();
  const notices = await listen(options, self, listener);
  const jobs = await postgresJobs(connectionString, db);
  return {
    db,
    jobs,
    transact,
    execute,
    async insertAll(table, rows) {
      await transact(async () => {
        for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) {
          await db.insert(table).values(rows.slice(start, start + ROWS_PER_INSERT));
        }
      });
    },
    lock: async (name) => void (await execute("select pg_advisory_xact_lock(hashtextextended($1, 0))", [name])),
    announce: async (topic, key) =>
      void (await execute("select pg_notify($1, $2)", [CHANNEL, JSON.stringify({ from: self, topic, key })])),
    session: notices.session,
    scrub: async () => {},
    async close() {
      await Promise.all([notices.stop(), jobs.stop()]);
      await pool.end();
    },
  };
}

async function listen(options: pg.ClientConfig, self: string, listener: Listener) {
  let client: pg.Client | undefined;
  let session = "";
  async function connect() {
    session = `sortroom ${newId()}`;
    const fresh = new pg.Client({ ...options, keepAlive: true, application_name: session });
    fresh.on("error", () => {
      if (client === fresh) client = undefined;
    });
    fresh.on("notification", ({ payload = "{}" }) => {
      const { from, topic, key } = JSON.parse(payload);
      if (from !== self) listener(topic, key);
    });
    await fresh.connect();
    await fresh.query(`listen ${CHANNEL}`);
    client = fresh;
    listener();
  }
  await connect();
  const reconnecting = startPump("database notices", async () => {
    if (!client) await connect();
    return SECOND;
  });
  return {
    session: () => client && session,
    async stop() {
      await reconnecting.stop();
      await client?.end();
    },
  };
}
