import type { WorkerHooks } from "#core/operations/hooks.ts";
import { DAY } from "#platform/base/time.ts";
import { modelOf } from "#platform/models/models.ts";
import { modelPort } from "./port.ts";
import { priceEarlierCalls } from "./reprice.ts";

export const modelsHooks: WorkerHooks = {
  async ports(store, { mailbox, runId, model: given }) {
    const model = given ?? (await modelOf(store));
    return model ? { model: modelPort(model, { mailboxId: mailbox.id, runId }) } : {};
  },
  // For a price from the environment, and for calls that were under way when one was set.
  recurring: [{ name: "prices", every: DAY, run: priceEarlierCalls }],
  /** A mistake in the environment's model stops the start, not the first mail. */
  async start(store) {
    await (await modelOf(store))?.warmUp();
    return async () => {};
  },
};
