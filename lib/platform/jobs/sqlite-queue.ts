import { and, eq, lte, sql } from "drizzle-orm";
import { newId } from "#platform/base/id.ts";
import { backOff, MINUTE, SECOND } from "#platform/base/time.ts";
import type { Db, Driver, JobQueue } from "#platform/db/driver.ts";
import { jobs } from "#platform/db/schema.ts";

/** A due-time table. One process works it, so jobs under way are tracked in memory and a crash frees them at once. */
export function sqliteJobs(db: Db, insertAll: Driver["insertAll"]): JobQueue {
  const underWay = new Map<string, { attempts: number }>();
  const due = db
    .select()
    .from(jobs)
    .where(and(eq(jobs.lane, sql.placeholder("lane")), lte(jobs.dueAt, sql.placeholder("now"))))
    .orderBy(jobs.dueAt)
    .limit(sql.placeholder("most"))
    .prepare("due-jobs");
  const remove = db
    .delete(jobs)
    .where(eq(jobs.id, sql.placeholder("id")))
    .prepare("remove-job");

  return {
    add: (lane, added) =>
      insertAll(
        jobs,
        added.map((job) => ({ ...job, id: newId(), lane })),
      ),
    async take(lane, most) {
      const rows = await due.execute({ lane, now: Date.now(), most: most + underWay.size });
      const taken = rows.filter((job) => !underWay.has(job.id)).slice(0, most);
      for (const job of taken) underWay.set(job.id, job);
      return taken;
    },
    async finish(_lane, id) {
      await remove.execute({ id }).finally(() => underWay.delete(id));
    },
    async retry(_lane, id) {
      const attempts = underWay.get(id)?.attempts ?? 0;
      await db
        .update(jobs)
        .set({ attempts: attempts + 1, dueAt: Date.now() + backOff(attempts, SECOND, 10 * MINUTE) })
        .where(eq(jobs.id, id))
        .finally(() => underWay.delete(id));
    },
    keep: async () => {},
  };
}
