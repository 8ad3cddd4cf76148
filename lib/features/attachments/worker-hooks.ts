import type { WorkerHooks } from "#core/operations/hooks.ts";
import { storedAttachments } from "./stored.ts";

export const attachmentHooks: WorkerHooks = {
  ports: (store, { mailbox, runId }) => ({
    attachments: storedAttachments(store, mailbox.id, { atOnce: runId === null }),
  }),
};
