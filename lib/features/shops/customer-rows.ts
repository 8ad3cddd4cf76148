import type { Order } from "#engine/steps/order-fields.ts";
import type { Row } from "#engine/steps/ports.ts";
import { type Asker, findRows } from "#features/tables/find-rows.ts";
import { isSortroomError, type Problem } from "#platform/base/errors.ts";
import { MINUTE } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { ownOrders } from "./ask-shop.ts";
import { chosenInFull, ordersPort } from "./orders-port.ts";
import { FIELD_NAMES } from "./plain-order.ts";
import { pinnedTablesServing, shopsServing } from "./shops.ts";

export interface CustomerRows {
  source: "shop" | "table";
  name: string;
  columns: { key: string; title: string }[];
  /** A shop's are plain orders, newest first, with times where a flow gets days. */
  rows: Row[];
  /** Why this source gave nothing. The others are not held up by it. */
  problem?: Problem;
}

/** An address's rows in every shop and pinned table that serves the mailbox. Shops are asked now, so hold no transaction. */
export async function customerRows(
  store: Store,
  mailboxId: string,
  address: string,
  only?: CustomerRows["source"],
): Promise<CustomerRows[]> {
  const asker: Asker = { address, mailboxIds: [mailboxId] };
  const shops = only === "table" ? [] : await shopsServing(store, asker.mailboxIds);
  const tables = only === "shop" ? [] : await pinnedTablesServing(store, asker.mailboxIds);
  const columns = FIELD_NAMES.map((key) => ({ key, title: key }));
  return Promise.all([
    ...shops.map((shop) =>
      withRows({ source: "shop", name: shop.name, columns }, () => recentOrders(store, shop, address)),
    ),
    ...tables.map(({ name, columns }) =>
      withRows({ source: "table", name, columns }, () => findRows(store, asker, name)),
    ),
  ]);
}

/** The orders among those rows, newest first. While a shop cannot be asked there are none, since one may be missing. */
export async function customerOrders(store: Store, mailboxId: string, address: string): Promise<Order[]> {
  const port = ordersPort(store, { address, mailboxIds: [mailboxId] }, async (...asked) =>
    (await recentOrders(...asked)).map((order) => ({ order })),
  );
  try {
    return await port.find((all) => all);
  } catch (error) {
    if (!isSortroomError(error)) throw error;
    return [];
  }
}

function recentOrders(...[store, shop, address]: Parameters<typeof ownOrders>): Promise<Order[]> {
  return recently(JSON.stringify([shop, address]), async () =>
    chosenInFull(await ownOrders(store, shop, address), (all) => all),
  );
}

const answers = new Map<string, Promise<Order[]>>();

/** Colleagues, reloads and going back share one question. A failure is kept too, so a shop that is down is left alone. */
function recently(key: string, ask: () => Promise<Order[]>): Promise<Order[]> {
  const known = answers.get(key);
  if (known) return known;
  const answer = ask();
  answers.set(key, answer);
  const forgetLater = () => setTimeout(() => answers.delete(key), MINUTE).unref();
  answer.then(forgetLater, forgetLater);
  return answer;
}

async function withRows(source: Omit<CustomerRows, "rows">, read: () => Promise<Row[]>): Promise<CustomerRows> {
  try {
    return { ...source, rows: await read() };
  } catch (error) {
    if (!isSortroomError(error)) throw error;
    return { ...source, rows: [], problem: error.problem };
  }
}
