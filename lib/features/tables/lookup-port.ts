import type { Flow } from "#engine/flow/flow.ts";
import { rowsIn } from "#engine/steps/answer.ts";
import type { HttpLookup, LookupPort, Row } from "#engine/steps/ports.ts";
import { ordersPort } from "#features/shops/orders-port.ts";
import type { Store } from "#platform/db/store.ts";
import { webAddress } from "#platform/net/fetch.ts";
import { requestJson } from "#platform/net/json-request.ts";
import { requireSecretFor } from "#platform/net/secrets.ts";
import { type Asker, findRows, ownKeys } from "./find-rows.ts";
import { ownRows } from "./own-rows.ts";

/** The only way from a run to a table or a server, bound to the mailbox and to the address that replies go to. */
export function lookupPort(store: Store, address: string, run: { mailboxId: string; flow?: Flow }): LookupPort {
  const asker: Asker = { address, mailboxIds: [run.mailboxId] };
  return {
    table: (name, where) => findRows(store, asker, name, where),
    http: (request) => httpRows(store, asker, request),
    orders: ordersPort(store, asker),
    async ownKeys(variable) {
      const keys: string[] = [];
      for (const { source, table, column, key } of Object.values(run.flow?.steps ?? {}))
        if (key === variable && source !== "http") keys.push(...(await ownKeys(store, asker, `${table}`, `${column}`)));
      return keys;
    },
  };
}

async function httpRows(store: Store, { address, mailboxIds }: Asker, lookup: HttpLookup): Promise<Row[]> {
  const { resultField, addressField, ...request } = lookup;
  await requireSecretFor(store, request.secret, mailboxIds);
  const rows = rowsIn((await requestJson(store, request)).answer, resultField);
  return addressField === null ? rows : ownRows(rows, { address, addressField, host: webAddress(request.url).host });
}
