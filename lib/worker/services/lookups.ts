import { MINUTE } from "../../base/time.ts";
import { webhookJob } from "../../outbox/jobs.ts";
import { deliverWebhook } from "../../outbox/webhook.ts";
import { wroteBefore } from "../../runs/first-contact.ts";
import { continueImport, importJob } from "../../runs/import-history.ts";
import { lookupPort } from "../../tables/lookup-port.ts";
import { refreshDueTables } from "../../tables/refresh.ts";
import { dropRows, dropRowsJob } from "../../tables/save-table.ts";
import type { Service } from "../service.ts";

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
