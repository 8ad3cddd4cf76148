import { log } from "#platform/base/log.ts";
import { startPump } from "#platform/base/pump.ts";
import { SECOND } from "#platform/base/time.ts";
import type { QueuedJob } from "#platform/db/driver.ts";
import type { Store } from "#platform/db/store.ts";
import { type Lane, OTHER_JOBS } from "./lanes.ts";

export interface JobHandler {
  name: string;
  run(payload: unknown): Promise<void>;
}

/** A durable job. It is stored with the caller's transaction, runs at least once, and is retried if it throws. */
export function defineJob<Payload>(name: string, lane: Lane = OTHER_JOBS) {
  async function enqueueAll(store: Store, jobs: { payload: Payload; dueAt?: number }[]) {
    if (jobs.length === 0) return;
    await store.driver.jobs.add(
      lane,
      jobs.map(({ payload, dueAt = Date.now() }) => ({ name, payload, dueAt })),
    );
    await store.publish("jobs", lane);
  }
  return {
    enqueueAll,
    enqueue: (store: Store, payload: Payload, dueAt?: number) => enqueueAll(store, [{ payload, dueAt }]),
    handledBy: (run: (payload: Payload) => Promise<void>): JobHandler => ({
      name,
      run: (payload) => run(payload as Payload),
    }),
  };
}

const POLL = SECOND;
const HEARTBEAT = 5 * SECOND;

/** Works one lane until the returned function is called, which waits for the jobs under way. */
export function workLane(store: Store, lane: Lane, handlers: JobHandler[], concurrency: () => number) {
  const queue = store.driver.jobs;
  const underWay = new Map<string, Promise<void>>();

  async function work({ id, name, payload }: QueuedJob) {
    try {
      const handler = handlers.find((candidate) => candidate.name === name);
      if (!handler) throw new Error(`No handler for the job "${name}"`);
      await handler.run(payload);
      await queue.finish(lane, id);
    } catch (error) {
      log.error({ error, job: name }, "job failed and will be retried");
      // If this fails too, the queue hands the job out again by itself.
      await queue.retry(lane, id).catch(() => new Promise((resume) => setTimeout(resume, POLL)));
    }
    underWay.delete(id);
    taking.wake();
  }

  const taking = startPump(`${lane} jobs`, async () => {
    await new Promise(setImmediate);
    const free = concurrency() - underWay.size;
    for (const job of free > 0 ? await queue.take(lane, free) : []) underWay.set(job.id, work(job));
    return POLL;
  });
  const keeping = startPump(`${lane} heartbeat`, async () => {
    if (underWay.size > 0) await queue.keep(lane, [...underWay.keys()]);
    return HEARTBEAT;
  });
  const unsubscribe = store.subscribe("jobs", (key = lane) => key === lane && taking.wake());

  return async () => {
    unsubscribe();
    await taking.stop();
    await Promise.all(underWay.values());
    await keeping.stop();
  };
}
