import type { WorkerHooks } from "#core/operations/hooks.ts";
import { attachmentPort } from "./port.ts";
import { storedSource } from "./stored.ts";

export const attachmentHooks: WorkerHooks = {
  ports: (store, { mailbox, runId }) => ({
    attachments: attachmentPort((mail) => storedSource(store, mailbox.id, mail), { atOnce: runId === null }),
  }),
};
