import { sql } from "drizzle-orm";
import type { NodePgDatabase } from "drizzle-orm/node-postgres";
import { fromDrizzle, PgBoss } from "pg-boss";
import { log } from "#platform/base/log.ts";
import { DAY, MINUTE, SECOND } from "#platform/base/time.ts";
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
  return {
    async add(lane, jobs) {
      const rows = jobs.map(({ name, payload, dueAt }) => ({
        data: { name, payload },
        startAfter: new Date(dueAt),
        // Left alone, pg-boss goes by when a job was added.
        priority: -Math.floor(dueAt / MINUTE),
      }));
      await boss.insert(lane, rows, { db: fromDrizzle(db, sql) });
    },
    async take(lane, most) {
      const jobs = await boss.fetch<Omit<QueuedJob, "id">>(lane, { batchSize: most });
      return jobs.map(({ id, data }) => ({ id, ...data }));
    },
    finish: async (lane, id) => void (await boss.deleteJob(lane, id)),
    retry: async (lane, id) => void (await boss.fail(lane, id)),
    keep: async (lane, ids) => void (await boss.touch(lane, ids)),
    stop: () => boss.stop({ graceful: false }),
  };
}
