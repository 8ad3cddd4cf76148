import { Liquid } from "liquidjs";
import pLimit from "p-limit";
import { comparableAddress } from "#engine/mail/address.ts";
import { spellingsOf } from "#engine/mail/mentions.ts";
import { rowsIn } from "#engine/steps/answer.ts";
import type { Order } from "#engine/steps/order-fields.ts";
import type { Row } from "#engine/steps/ports.ts";
import { cached } from "#platform/base/caches.ts";
import { isSortroomError } from "#platform/base/errors.ts";
import { valueAt } from "#platform/base/json.ts";
import type { Store } from "#platform/db/store.ts";
import { requestJson } from "#platform/net/json-request.ts";
import { plainOrder } from "./plain-order.ts";
import { hidesAddresses, keyRefused, noOrdersThere, tooManyOrders } from "./problems.ts";
import type { Shop } from "./shops.ts";
import { VENDORS } from "./vendors/index.ts";
import type { ShopRequest } from "./vendors/vendor.ts";

const MOST_PAGES = 10;
const MAX_PAGE_BYTES = 4 * 1024 * 1024;
/** Shoptet refuses a fourth connection, and the others are not hurt by it. */
const AT_ONCE = 3;

/** An order as its source lists it, and how to get the rest. */
export interface Listed {
  order: Order;
  whole?(): Promise<Order>;
}

/** The orders placed with exactly this address. What the shop's own search matches is not trusted. */
export async function ownOrders(store: Store, shop: Shop, address: string): Promise<Listed[]> {
  const isOwn = ({ email }: Order) => comparableAddress(email) === comparableAddress(address);
  const found = new Map<string, Listed>();
  for (const spelling of new Set(address ? spellingsOf(address.toWellFormed()) : [])) {
    let page: string | undefined;
    for (let count = 0; page !== ""; count++) {
      if (count === MOST_PAGES) throw tooManyOrders(shop);
      const { listed, next } = await pageOfOrders(store, shop, { address: spelling, page });
      // An order that is placed meanwhile pushes another onto the next page again.
      for (const one of listed) if (isOwn(one.order)) found.set(one.order.id, one);
      page = next;
    }
  }
  return [...found.values()];
}

/** One of the shop's latest orders, whoever placed it, to show that the connection works. */
export async function anyOrder(store: Store, shop: Shop): Promise<Order | undefined> {
  const { listed } = await pageOfOrders(store, shop, {});
  const one = listed.find(({ order }) => order.email);
  if (!one && listed.length > 0) throw hidesAddresses(shop);
  return one?.whole?.() ?? one?.order;
}

async function pageOfOrders(store: Store, shop: Shop, values: { address?: string; page?: string }) {
  const { list, nextPage, detail, shared = "", fields } = VENDORS[shop.vendor];
  const read = (row: Row) => plainOrder((field) => fill(shared + (fields[field] ?? ""), row));
  const { answer, headers } = await ask(store, shop, list, values);
  if (!Array.isArray(valueAt(answer, list.resultField?.split(".") ?? []))) throw noOrdersThere(shop);
  const listed = rowsIn(answer, list.resultField).map((row): Listed => {
    const order = read(row);
    if (!detail) return { order };
    const whole = async () => {
      const [rest] = rowsIn((await ask(store, shop, detail, row)).answer, detail.resultField).map(read);
      return rest?.email === order.email ? rest : order;
    };
    return { order, whole };
  });
  const next = fill(nextPage, { ...values, answer, headers: Object.fromEntries(headers) });
  return { listed: listed.filter(({ order }) => order.number), next };
}

const turnsAt = cached(Infinity, (_shop: string) => pLimit(AT_ONCE));

async function ask(store: Store, shop: Shop, { path, graphql }: ShopRequest, values: object) {
  const filled = Object.entries(graphql?.variables ?? {}).map(([name, text]) => [
    name,
    fill(text, values) || undefined,
  ]);
  const post = graphql && {
    method: "POST",
    body: JSON.stringify({ ...graphql, variables: Object.fromEntries(filled) }),
  };
  const request = { url: shop.url + fill(path, values), secret: shop.name, maxBytes: MAX_PAGE_BYTES, ...post };
  const inTurn = turnsAt(shop.name);
  try {
    return await inTurn(() => requestJson(store, request));
  } catch (error) {
    const { code, values } = isSortroomError(error) ? error.problem : {};
    if (code === "no-such-secret" || (code === "host-refused" && /^40[13]$/.test(`${values?.status}`)))
      throw keyRefused(shop);
    throw code === "answer-not-json" ? noOrdersThere(shop) : error;
  }
}

const liquid = new Liquid({ templates: {}, strictFilters: true, ownPropertyOnly: true });
const parse = cached(1000, (template: string) => liquid.parse(template));

function fill(template: string, values: object): string {
  return liquid.renderSync(parse(template), values).trim();
}
