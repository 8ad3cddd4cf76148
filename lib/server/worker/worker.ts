import { watchMailbox } from "#core/mailboxes/watch.ts";
import type { Store } from "#platform/db/store.ts";
import { workLane } from "#platform/jobs/jobs.ts";
import { OTHER_JOBS } from "#platform/jobs/lanes.ts";
import { modelConcurrency } from "#platform/models/models.ts";
import { HOOKS } from "./hooks.ts";
import { startLeasedWork } from "./leased-work.ts";
import { portsFor } from "./ports.ts";

const OTHER_JOBS_AT_ONCE = 8;

/** Starts everything that works in the background. */
export async function startWorker(store: Store, watch = watchMailbox): Promise<{ stop(): Promise<void> }> {
  const handlers = HOOKS.flatMap((hooks) => hooks.jobs?.(store, portsFor(store)) ?? []);
  const started = await Promise.all(HOOKS.flatMap((hooks) => hooks.start?.(store) ?? []));
  const work = [
    startLeasedWork(store, watch),
    // More runs than model calls, so that the next call is ready while a result is being stored.
    workLane(store, "steps", handlers, () => 2 * modelConcurrency(store)),
    workLane(store, OTHER_JOBS, handlers, () => OTHER_JOBS_AT_ONCE),
  ];
  return {
    async stop() {
      await Promise.all(work.map((stop) => stop()));
      await Promise.all(started.map((stop) => stop()));
    },
  };
}
