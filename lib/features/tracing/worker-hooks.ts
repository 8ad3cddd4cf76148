import type { WorkerHooks } from "#core/operations/hooks.ts";
import { SECOND } from "#platform/base/time.ts";
import { collectorFrom } from "./collector.ts";

export const tracingHooks: WorkerHooks = {
  /** A mistake in the variables stops the start, and does not wait to be found in the log. */
  async start(store) {
    collectorFrom(store.config.env);
    return async () => {};
  },
  recurring: [
    {
      name: "export-traces",
      every: 5 * SECOND,
      // The exporter's retries cannot be called off, and what was not confirmed goes again after the next start.
      interruptible: true,
      async run(store) {
        const collector = collectorFrom(store.config.env);
        if (collector) await (await import("./export.ts")).exportTraces(store, collector);
      },
    },
  ],
};
