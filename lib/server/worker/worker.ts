import { parserThread } from "#core/conversations/arrival.ts";
import { watchMailbox } from "#core/mailboxes/watch.ts";
import type { Store } from "#platform/db/store.ts";
import { workLane } from "#platform/jobs/jobs.ts";
import { OTHER_JOBS } from "#platform/jobs/lanes.ts";
import { modelConcurrency } from "#platform/models/models.ts";
import { SERVICES } from "./all-services.ts";
import { startDuties } from "./duties.ts";
import { portsFor } from "./ports.ts";

const OTHER_JOBS_AT_ONCE = 8;

/** Starts everything that works in the background. */
export async function startWorker(store: Store, watch = watchMailbox): Promise<{ stop(): Promise<void> }> {
  const handlers = SERVICES.flatMap((service) => service.jobs?.(store, portsFor(store)) ?? []);
  parserThread();
  const services = await Promise.all(SERVICES.flatMap((service) => service.start?.(store) ?? []));
  const work = [
    startDuties(store, watch),
    // More runs than model calls, so that the next call is ready while a result is being stored.
    workLane(store, "steps", handlers, () => 2 * modelConcurrency(store)),
    workLane(store, OTHER_JOBS, handlers, () => OTHER_JOBS_AT_ONCE),
  ];
  return {
    async stop() {
      await Promise.all(work.map((stop) => stop()));
      await Promise.all(services.map((stop) => stop()));
    },
  };
}
