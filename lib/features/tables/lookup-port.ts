import type { Flow } from "#engine/flow/flow.ts";
import type { LookupPort } from "#engine/steps/ports.ts";
import { ordersPort } from "#features/shops/orders-port.ts";
import type { Store } from "#platform/db/store.ts";
import { requireSecretFor } from "#platform/net/secrets.ts";
import { type Asker, findRows, ownKeys } from "./find-rows.ts";
import { httpRows } from "./http-rows.ts";

/** The only way from a run to a table or a server, bound to the mailbox and to the address that replies go to. */
export function lookupPort(store: Store, address: string, run: { mailboxId: string; flow?: Flow }): LookupPort {
  const asker: Asker = { address, mailboxIds: [run.mailboxId], read: new Map() };
  return {
    table: (name, where) => findRows(store, asker, name, where),
    async http(request) {
      await requireSecretFor(store, request.secret, asker.mailboxIds);
      return httpRows(store, address, request);
    },
    orders: ordersPort(store, asker),
    async ownKeys(variable) {
      // Every branch of a flow may make the same look-up.
      const keys = new Map<string, string[]>();
      for (const { source, table, column, key } of Object.values(run.flow?.steps ?? {})) {
        if (key !== variable || source === "http") continue;
        const place = JSON.stringify([table, column]);
        if (!keys.has(place)) keys.set(place, await ownKeys(store, asker, `${table}`, `${column}`));
      }
      return [...keys.values()].flat();
    },
  };
}
