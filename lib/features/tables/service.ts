import { wroteBefore } from "#core/conversations/first-contact.ts";
import type { Service } from "#core/operations/service.ts";
import { webhookJob } from "#core/outbox/jobs.ts";
import { deliverWebhook } from "#core/outbox/webhook.ts";
import { continueImport, importJob } from "#features/history/import-history.ts";
import { MINUTE } from "#platform/base/time.ts";
import { lookupPort } from "./lookup-port.ts";
import { refreshDueTables } from "./refresh.ts";
import { dropRows, dropRowsJob } from "./save-table.ts";

export const lookupsService: Service = {
  ports: (store, scope) => ({
    lookup: lookupPort(store, scope.address, { mailboxId: scope.mailbox.id, flow: scope.flow.definition }),
    wroteBefore: (mails, time) => wroteBefore(store, scope, mails, time),
  }),
  jobs: (store) => [
    webhookJob.handledBy(({ draftId }) => deliverWebhook(store, draftId)),
    importJob.handledBy((job) => continueImport(store, job)),
    dropRowsJob.handledBy(({ batch }) => dropRows(store, batch)),
  ],
  chores: [{ name: "refresh-tables", every: MINUTE, run: refreshDueTables }],
};
