import { SECOND } from "../../base/time.ts";
import { collectorFrom } from "../../insights/tracing/collector.ts";
import type { Service } from "../service.ts";

export const tracingService: Service = {
  /** A mistake in the variables stops the start, and does not wait to be found in the log. */
  async start(store) {
    collectorFrom(store.config.env);
    return async () => {};
  },
  chores: [
    {
      name: "export-traces",
      every: 5 * SECOND,
      async run(store) {
        const collector = collectorFrom(store.config.env);
        if (collector) await (await import("../../insights/tracing/export.ts")).exportTraces(store, collector);
      },
    },
  ],
};
