import type { WorkerHooks } from "#core/operations/hooks.ts";
import { MINUTE } from "#platform/base/time.ts";
import { lookupPort } from "./lookup-port.ts";
import { refreshDueTables } from "./refresh.ts";
import { dropRows, dropRowsJob } from "./save-table.ts";

export const tablesHooks: WorkerHooks = {
  ports: (store, { address, mailbox, flow }) => ({
    lookup: lookupPort(store, address, { mailboxId: mailbox.id, flow: flow.definition }),
  }),
  jobs: (store) => [dropRowsJob.handledBy(({ batch }) => dropRows(store, batch))],
  recurring: [{ name: "refresh-tables", every: MINUTE, run: refreshDueTables }],
};
