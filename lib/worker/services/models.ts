import { modelOf } from "../../models/models.ts";
import { modelPort } from "../model-port.ts";
import type { Service } from "../service.ts";

export const modelsService: Service = {
  async ports(store, { mailbox, runId, model: given }) {
    const model = given ?? (await modelOf(store));
    return model ? { model: modelPort(model, { mailboxId: mailbox.id, runId }) } : {};
  },
  /** A mistake in the environment's model stops the start, not the first mail. */
  async start(store) {
    await (await modelOf(store))?.warmUp();
    return async () => {};
  },
};
