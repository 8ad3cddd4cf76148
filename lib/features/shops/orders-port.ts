import { timeToSortBy } from "#engine/steps/dates.ts";
import { plainKey } from "#engine/steps/keys.ts";
import type { Order, OrdersPort } from "#engine/steps/order-fields.ts";
import { type Asker, findRows } from "#features/tables/find-rows.ts";
import type { Store } from "#platform/db/store.ts";
import { type Listed, ownOrders } from "./ask-shop.ts";
import { holdsOrders, ordersIn } from "./order-tables.ts";
import { pinnedTablesServing, shopsServing } from "./shops.ts";

/** Each costs a request. */
const MOST_DETAILS = 10;

export function ordersPort(store: Store, asker: Asker, ask = ownOrders): OrdersPort {
  return {
    source: () => orderSource(store, asker.mailboxIds),
    async find(choose) {
      const shops = await shopsServing(store, asker.mailboxIds);
      const listed = (await Promise.all(shops.map((shop) => ask(store, shop, asker.address)))).flat();
      // An export is older than the shop that it came from.
      const live = new Set(listed.map(({ order }) => plainKey(order.number)));
      for (const table of await orderTables(store, asker.mailboxIds))
        for (const order of ordersIn(table, await findRows(store, asker, table.name)))
          if (!live.has(plainKey(order.number))) listed.push({ order });
      return chosenInFull(listed, choose);
    },
  };
}

export async function orderSource(store: Store, mailboxIds: string[] | null) {
  if ((await shopsServing(store, mailboxIds)).length > 0) return "shop";
  return (await orderTables(store, mailboxIds)).length > 0 ? "table" : undefined;
}

export async function orderTables(store: Store, mailboxIds: string[] | null) {
  return (await pinnedTablesServing(store, mailboxIds)).filter(holdsOrders);
}

export function chosenInFull(listed: Listed[], choose: (orders: Order[]) => Order[]): Promise<Order[]> {
  const wholes = new Map(listed.map(({ order, whole }) => [order, whole]));
  const chosen = choose([...wholes.keys()].sort((one, other) => timeOf(other) - timeOf(one)));
  return Promise.all(chosen.map((order, at) => (at < MOST_DETAILS && wholes.get(order)?.()) || order));
}

const timeOf = ({ ordered_on }: Order) => timeToSortBy(ordered_on) ?? 0;
