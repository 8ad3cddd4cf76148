import type { Service } from "#core/operations/service.ts";
import { MINUTE } from "#platform/base/time.ts";
import { lookupPort } from "./lookup-port.ts";
import { refreshDueTables } from "./refresh.ts";
import { dropRows, dropRowsJob } from "./save-table.ts";

export const tablesService: Service = {
  ports: (store, { address, mailbox, flow }) => ({
    lookup: lookupPort(store, address, { mailboxId: mailbox.id, flow: flow.definition }),
  }),
  jobs: (store) => [dropRowsJob.handledBy(({ batch }) => dropRows(store, batch))],
  recurring: [{ name: "refresh-tables", every: MINUTE, run: refreshDueTables }],
};
