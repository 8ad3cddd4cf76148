import { eq, gt } from "drizzle-orm";
import { newId, timeOfId } from "#platform/base/id.ts";
import { dialect } from "./dialect.ts";
import { jobs } from "./schema.ts";
import type { Store } from "./store.ts";

/** A job that was made after `latest` keeps its delay, which counts from `now`. One that is being retried is due at once. */
export async function pullBackJobs(store: Store, now: number, latest: number): Promise<void> {
  if (dialect === "postgres") {
    await store.driver.execute(
      `update pgboss.job set created_on = least(created_on, $1),
        start_after = case when state = 'retry' then $1 else $1::timestamptz + (start_after - created_on) end
      where state < 'active' and start_after > $2 and (created_on > $2 or state = 'retry')`,
      [new Date(now), new Date(latest)],
    );
    return;
  }
  for (const { id, dueAt, attempts } of await store.db.select().from(jobs).where(gt(jobs.dueAt, latest))) {
    if (attempts === 0 && timeOfId(id) <= latest) continue;
    const delay = attempts === 0 ? dueAt - timeOfId(id) : 0;
    await store.db
      .update(jobs)
      .set({ id: newId(), dueAt: now + delay })
      .where(eq(jobs.id, id));
  }
}
