import type { Draft } from "#core/outbox/schema.ts";
import type { PortsFor, RunScope } from "#core/runs/scope.ts";
import type { Ports } from "#engine/steps/ports.ts";
import type { Store } from "#platform/db/store.ts";
import type { JobHandler } from "#platform/jobs/jobs.ts";

/** How one part of the product plugs into the worker. */
export interface WorkerHooks {
  /** The ports that it gives a run. Called for every mail, often inside a transaction, so it must be cheap. */
  ports?(store: Store, scope: RunScope): Ports | Promise<Ports>;
  jobs?(store: Store, portsFor: PortsFor): JobHandler[];
  recurring?: RecurringWork[];
  /** A draft that a person approved was sent, or a person rejected one. It runs in a job, and so at least once. */
  onDecision?(store: Store, draft: Draft): Promise<void>;
  /** Runs in every process. Returns how to stop. */
  start?(store: Store): Promise<() => Promise<void>>;
}

/** Done by one process at a time: soon after it starts, and then at an interval. */
interface RecurringWork {
  name: string;
  every: number;
  /** The interval after a `run` that answers `false`, for "not caught up". */
  whileBehind?: number;
  /** A stop does not wait for it. */
  interruptible?: true;
  run(store: Store): Promise<unknown>;
}
