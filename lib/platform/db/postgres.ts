import { getTableName } from "drizzle-orm";
import { drizzle } from "drizzle-orm/node-postgres";
import pg from "pg";
import { messageOf, unavailable } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { log } from "#platform/base/log.ts";
import { startPump } from "#platform/base/pump.ts";
import { SECOND } from "#platform/base/time.ts";
import { postgresJobs } from "#platform/jobs/postgres-queue.ts";
import type { Driver, Listener } from "./driver.ts";
import { withBytesAhead } from "./large-values.ts";
import { keepStatistics } from "./postgres-statistics.ts";
import { transactionsOn } from "./postgres-transactions.ts";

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

  const { query, transact, lock, notify } = transactionsOn(pool);
  const db = drizzle({ client: { query } as pg.Client, casing: "snake_case" });
  const execute = async (text: string, values: unknown[] = []) =>
    (await query({ text, values, rowMode: "array" })).rows;

  const self = newId();
  const notices = await listen(options, self, listener);
  const jobs = await postgresJobs(connectionString, db);
  const statistics = keepStatistics(pool);
  return {
    db,
    jobs,
    transact,
    execute,
    async insertAll(table, rows) {
      await transact(async () => {
        for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) {
          const some = rows.slice(start, start + ROWS_PER_INSERT);
          await withBytesAhead(execute, some, (lighter) => db.insert(table).values(lighter));
        }
      });
      statistics.noteRows(getTableName(table), rows.length);
    },
    lock,
    announce: (topic, key) => notify(CHANNEL, JSON.stringify({ from: self, topic, key })),
    session: notices.session,
    scrub: async () => {},
    async close() {
      await Promise.all([notices.stop(), jobs.stop(), statistics.stop()]);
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
