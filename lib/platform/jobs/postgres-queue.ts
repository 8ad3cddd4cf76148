import { sql } from "drizzle-orm";
import type { NodePgDatabase } from "drizzle-orm/node-postgres";
import { fromDrizzle, PgBoss } from "pg-boss";
import { log } from "#platform/base/log.ts";
import { DAY, MINUTE, SECOND } from "#platform/base/time.ts";
import { together } from "#platform/base/together.ts";
import type { JobQueue, QueuedJob } from "#platform/db/driver.ts";
import { LANES } from "./lanes.ts";

export async function postgresJobs(
  connectionString: string,
  db: NodePgDatabase,
): Promise<JobQueue & { stop(): Promise<void> }> {
  const boss = new PgBoss({
    connectionString,
    max: 4,
    schedule: false,
    superviseIntervalSeconds: 5,
    monitorIntervalSeconds: 5,
  });
  boss.on("error", (error) => log.warn({ error }, "job queue error"));
  async function start() {
    await boss.start();
    for (const lane of LANES) {
      await boss.createQueue(lane, {
        // Without heartbeats, the job of a killed worker would wait until it expires.
        heartbeatSeconds: 15,
        expireInSeconds: 3 * 3600,
        retentionSeconds: (365 * DAY) / SECOND,
        retryLimit: 10_000,
        retryDelay: 1,
        retryBackoff: true,
        retryDelayMax: 600,
      });
    }
    return boss;
  }
  /** A thread or a command that only reads never starts it. */
  let starting: Promise<PgBoss> | undefined;
  function started(): Promise<PgBoss> {
    starting ??= start().catch((error) => {
      starting = undefined;
      throw error;
    });
    return starting;
  }
  // Backups and restores read its table.
  if (!(await db.execute(sql`select to_regclass('pgboss.job') as jobs`)).rows[0]?.jobs) await started();

  const finishIn = new Map<string, (id: string) => Promise<unknown>>(
    LANES.map((lane) => [lane, together(async (ids: string[]) => (await started()).deleteJob(lane, ids))]),
  );
  return {
    async add(lane, jobs) {
      const rows = jobs.map(({ name, payload, dueAt }) => ({
        data: { name, payload },
        startAfter: new Date(dueAt),
        // Left alone, pg-boss goes by when a job was added.
        priority: -Math.floor(dueAt / MINUTE),
      }));
      await (await started()).insert(lane, rows, { db: fromDrizzle(db, sql) });
    },
    async take(lane, most) {
      const jobs = await (await started()).fetch<Omit<QueuedJob, "id">>(lane, { batchSize: most });
      return jobs.map(({ id, data }) => ({ id, ...data }));
    },
    finish: async (lane, id) => void (await finishIn.get(lane)?.(id)),
    retry: async (lane, id) => void (await (await started()).fail(lane, id)),
    keep: async (lane, ids) => void (await (await started()).touch(lane, ids)),
    async stop() {
      starting ??= Promise.resolve(boss);
      await starting.catch(() => {});
      await boss.stop({ graceful: false });
    },
  };
}
