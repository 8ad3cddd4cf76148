import { buildSchema, graphql } from "graphql";
import { startWebServer } from "./web-server.ts";

// Stand-ins for the three shops, as strict and as fuzzy as their makers' documentation says that they are.

const DAY = 86_400_000;
const ago = (days) =>
  days === undefined ? null : new Date(Date.now() - days * DAY).toISOString().replace(/\.\d+/, "");

/** `stage` is paid, unpaid, shipped, delivered, cancelled or refunded. Times are in days ago. */
export const orderOf = (number, email, more = {}) => ({
  number,
  email,
  stage: "shipped",
  ordered: 5,
  ...(/^(?:shipped|delivered)$/.test(more.stage ?? "shipped") && { shipped: 3, tracking: `DR${number}CZ` }),
  ...(more.stage === "delivered" && { delivered: 2 }),
  items: [
    [2, "Mug"],
    [1, "Teapot"],
  ],
  total: 1299.9,
  ...more,
});

const trackingUrl = ({ tracking }) => `https://track.example/${tracking}`;
const isPaid = ({ stage }) => stage !== "unpaid" && stage !== "cancelled";
const newestFirst = (orders) => orders.toSorted((one, other) => one.ordered - other.ordered);

/**
 * `connection` is the input of `connectShop`. Each of `faults` spoils one request: "hang", "busy" (as that shop says
 * so), "down", or "after-acting". A signed-in POST to `labelUrl` makes a return label, once for each Idempotency-Key.
 */
export async function startShop(vendor, orders = [], whenFinished = undefined) {
  const kind = { shopify, woocommerce, shoptet }[vendor]();
  const shop = { orders, faults: [], labels: [], tokens: kind.tokens, open: 0, mostOpen: 0 };
  const server = await startWebServer(async (request) => {
    const url = new URL(request.url, "http://shop");
    const refusal = kind.signIn(request, url);
    if (refusal) return refusal;
    const fault = shop.faults.shift();
    if (fault === "hang") return undefined;
    if (fault === "busy") return kind.busy(url);
    if (fault === "down") return { status: 503, body: "Service unavailable" };
    shop.mostOpen = Math.max(shop.mostOpen, ++shop.open);
    await new Promise(setImmediate);
    const answer = url.pathname === "/return-labels" ? label(request) : await kind.answer(request, url, shop.orders);
    shop.open--;
    return fault === "after-acting" ? { status: 502, body: "Bad gateway" } : answer;
  }, whenFinished);

  function label({ method, headers, body }) {
    if (method !== "POST") return { status: 405, json: {} };
    const [key, { order }] = [headers["idempotency-key"], JSON.parse(body)];
    if (!shop.orders.some(({ number }) => number === `${order}`.replace("#", ""))) return { status: 422, json: {} };
    if (!key || !shop.labels.some((one) => one.key === key)) shop.labels.push({ key, order });
    const code = `RET-${shop.labels.findLastIndex((one) => one.key === key) + 1}`;
    return { status: 201, json: { label: { code, url: `https://labels.example/${code}.pdf` } } };
  }

  const connection = { name: vendor, vendor, url: server.url, ...kind.key };
  return Object.assign(shop, server, { connection, labelUrl: `${server.url}/return-labels` });
}

/** Starts a shop, allows its host and connects it. */
export async function connectedShop(app, vendor, orders, input = {}) {
  const shop = await startShop(vendor, orders);
  await app.call("allowHost", { host: shop.host });
  await app.call("connectShop", { ...shop.connection, ...input });
  return shop;
}

const ADMIN_API = buildSchema(`
  scalar DateTime scalar Decimal scalar URL
  enum OrderSortKeys { CREATED_AT ID PROCESSED_AT UPDATED_AT }
  enum OrderDisplayFinancialStatus { AUTHORIZED EXPIRED PAID PARTIALLY_PAID PARTIALLY_REFUNDED PENDING REFUNDED VOIDED }
  enum OrderDisplayFulfillmentStatus {
    FULFILLED FULFILLMENT_NOT_REQUIRED IN_PROGRESS ON_HOLD PARTIALLY_FULFILLED REQUEST_DECLINED SCHEDULED UNFULFILLED
  }
  enum FulfillmentStatus { CANCELLED ERROR FAILURE SUCCESS }
  enum FulfillmentDisplayStatus { ATTEMPTED_DELIVERY CANCELED DELAYED DELIVERED FULFILLED IN_TRANSIT PICKED_UP READY_FOR_PICKUP }
  type PageInfo { hasNextPage: Boolean! endCursor: String }
  type MoneyV2 { amount: Decimal! currencyCode: String! }
  type MoneyBag { presentmentMoney: MoneyV2! shopMoney: MoneyV2! }
  type LineItem { name: String! currentQuantity: Int! }
  type LineItemConnection { nodes: [LineItem!]! pageInfo: PageInfo! }
  type FulfillmentTrackingInfo { company: String number: String url: URL }
  type Fulfillment {
    status: FulfillmentStatus! displayStatus: FulfillmentDisplayStatus createdAt: DateTime! deliveredAt: DateTime
    trackingInfo(first: Int): [FulfillmentTrackingInfo!]!
  }
  type Order {
    id: ID! name: String! email: String createdAt: DateTime! cancelledAt: DateTime
    displayFinancialStatus: OrderDisplayFinancialStatus displayFulfillmentStatus: OrderDisplayFulfillmentStatus!
    currentTotalPriceSet: MoneyBag! lineItems(first: Int!): LineItemConnection! fulfillments(first: Int): [Fulfillment!]!
  }
  type OrderConnection { nodes: [Order!]! pageInfo: PageInfo! }
  type Query { orders(first: Int!, after: String, query: String, sortKey: OrderSortKeys, reverse: Boolean): OrderConnection! }
`);

function shopify() {
  const key = { keyId: "client-id", key: "shpss_secret" };
  const tokens = new Set(["shpat_lasting"]);
  let granted = 0;
  const page = (all, first, after = "0") => ({
    nodes: all.slice(Number(after), Number(after) + first),
    pageInfo: { hasNextPage: all.length > Number(after) + first, endCursor: String(Number(after) + first) },
  });
  const parcel = (order) => ({
    status: "SUCCESS",
    displayStatus: order.delivered === undefined ? "IN_TRANSIT" : "DELIVERED",
    createdAt: ago(order.shipped),
    deliveredAt: ago(order.delivered),
    trackingInfo: order.tracking ? [{ company: "PPL", number: order.tracking, url: trackingUrl(order) }] : [],
  });
  const node = (order) => ({
    id: `gid://shopify/Order/${order.number}`,
    name: `#${order.number}`,
    email: order.email,
    createdAt: ago(order.ordered),
    cancelledAt: order.stage === "cancelled" ? ago(1) : null,
    displayFinancialStatus: { unpaid: "PENDING", cancelled: "VOIDED", refunded: "REFUNDED" }[order.stage] ?? "PAID",
    displayFulfillmentStatus: order.shipped === undefined ? "UNFULFILLED" : "FULFILLED",
    currentTotalPriceSet: { presentmentMoney: { amount: String(order.total), currencyCode: "CZK" } },
    lineItems: ({ first }) =>
      page(
        order.items.map(([currentQuantity, name]) => ({ name, currentQuantity })),
        first,
      ),
    fulfillments: order.shipped === undefined ? [] : [parcel(order)],
    ...order.shopify,
  });
  /** A phrase matches by its words, and a query that is anything else matches every order. */
  function matches(query, { email }) {
    const phrase = /^email:("(?:[^"\\]|\\.)*")$/.exec(query ?? "")?.[1];
    const words = (text) => text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
    return !phrase || words(JSON.parse(phrase)).every((word) => words(email ?? "").includes(word));
  }
  return {
    key,
    tokens,
    signIn({ method, headers, body }, { pathname }) {
      if (pathname !== "/admin/oauth/access_token")
        return !tokens.has(headers["x-shopify-access-token"]) && { status: 401, json: { errors: "Invalid API key" } };
      const form = Object.fromEntries(new URLSearchParams(body));
      const isForm = method === "POST" && headers["content-type"].startsWith("application/x-www-form-urlencoded");
      const isOurs = form.client_id === key.keyId && form.client_secret === key.key;
      if (!isForm || !isOurs || form.grant_type !== "client_credentials")
        return { status: 400, body: "<html>Oauth error invalid_request</html>" };
      const token = `shpat_${++granted}`;
      tokens.add(token);
      return { json: { access_token: token, scope: "read_orders", expires_in: 86_399 } };
    },
    busy: ({ pathname }) =>
      pathname.endsWith("graphql.json")
        ? { json: { errors: [{ message: "Throttled", extensions: { code: "THROTTLED" } }] } }
        : { status: 429, headers: { "retry-after": "1.0" }, json: {} },
    async answer({ method, headers, body }, { pathname }, orders) {
      if (method !== "POST" || !/^\/admin\/api\/20\d\d-(?:01|04|07|10)\/graphql\.json$/.test(pathname))
        return { status: 404, json: { errors: "Not Found" } };
      if (!headers["content-type"]?.startsWith("application/json"))
        return { status: 400, json: { errors: "Bad Request" } };
      const { query: source, variables: variableValues } = JSON.parse(body);
      const list = ({ first, after, query, sortKey, reverse }) => {
        if (first > 250) throw new Error("first cannot exceed 250");
        const found = orders.filter((order) => matches(query, order));
        return page((sortKey === "CREATED_AT" && reverse ? newestFirst(found) : found).map(node), first, after);
      };
      return { json: await graphql({ schema: ADMIN_API, source, variableValues, rootValue: { orders: list } }) };
    },
  };
}

function woocommerce() {
  const key = { keyId: "ck_key", key: "cs_secret" };
  const error = (status, code) => ({ status, json: { code, message: code, data: { status } } });
  const gmt = (days) => ago(days)?.replace("Z", "") ?? null;
  const STATUSES = { paid: "processing", unpaid: "pending", shipped: "completed", delivered: "completed" };
  const record = (order) => ({
    id: Number(order.number),
    number: order.number,
    order_key: "wc_order_private",
    status: STATUSES[order.stage] ?? order.stage,
    currency: "CZK",
    total: order.total.toFixed(2),
    billing: { first_name: "", address_1: order.street ?? "", email: order.email ?? "" },
    date_created_gmt: gmt(order.ordered),
    date_paid_gmt: isPaid(order) ? gmt(order.ordered) : null,
    date_completed_gmt: gmt(order.shipped),
    line_items: order.items.map(([quantity, name]) => ({ name, quantity })),
    meta_data: [{ id: 1, key: "is_vat_exempt", value: "no" }, ...(order.tracking ? [tracking(order)] : [])],
    ...order.woocommerce,
  });
  const tracking = (order) => ({
    id: 2,
    key: "_wc_shipment_tracking_items",
    value: [
      {
        tracking_provider: "",
        custom_tracking_provider: "PPL",
        custom_tracking_link: trackingUrl(order),
        tracking_number: order.tracking,
      },
    ],
  });
  return {
    key,
    signIn: ({ headers }) =>
      headers.authorization !== `Basic ${btoa(`${key.keyId}:${key.key}`)}` &&
      error(401, "woocommerce_rest_cannot_view"),
    busy: () => ({ status: 429, headers: { "retry-after": "1" }, body: "<html>Too many requests</html>" }),
    answer({ method }, { pathname, searchParams }, orders) {
      if (method !== "GET" || pathname !== "/wp-json/wc/v3/orders") return error(404, "rest_no_route");
      const { search = "", page = "1", per_page: size = "10", _fields } = Object.fromEntries(searchParams);
      if (!(Number(page) >= 1 && Number(size) >= 1 && Number(size) <= 100)) return error(400, "rest_invalid_param");
      const found = newestFirst(orders).filter(({ email, street, items }) =>
        `${email} ${street} ${items}`.toLowerCase().includes(search.toLowerCase()),
      );
      const wanted = ([name]) => !_fields || _fields.split(",").includes(name);
      return {
        headers: { "x-wp-total": found.length, "x-wp-totalpages": Math.ceil(found.length / size) },
        json: found
          .slice((page - 1) * size, page * size)
          .map((order) => Object.fromEntries(Object.entries(record(order)).filter(wanted))),
      };
    },
  };
}

function shoptet() {
  const key = { key: "123456-p-123-token" };
  const error = (status, errorCode) => ({ status, json: { data: null, errors: [{ errorCode, message: errorCode }] } });
  const STATUSES = {
    unpaid: [-1, "Nevyřízená"],
    paid: [-2, "Vyřizuje se"],
    shipped: [-3, "Vyřízena"],
    cancelled: [-4, "Stornována"],
    delivered: [7, "Doručeno"],
    refunded: [8, "Peníze vráceny"],
  };
  const head = (order) => ({
    code: order.number,
    email: order.email,
    creationTime: ago(order.ordered).replace("Z", "+0000"),
    status: { id: STATUSES[order.stage][0], name: STATUSES[order.stage][1] },
    shipping: { name: "PPL" },
    price: { withVat: order.total.toFixed(2), currencyCode: "CZK" },
    paid: isPaid(order) || null,
    ...order.shoptet,
  });
  const detail = (order, include) => ({
    ...head(order),
    items: [
      ...order.items.map(([amount, name]) => ({
        itemType: "product",
        name,
        variantName: null,
        amount: `${amount}.000`,
      })),
      { itemType: "shipping", name: "PPL", amount: "1.000" },
    ],
    ...(include.includes("notes") && {
      notes: {
        eshopRemark: "For staff only",
        trackingNumber: order.tracking ?? null,
        trackingUrl: order.tracking ? trackingUrl(order) : null,
      },
    }),
  });
  return {
    key,
    signIn: ({ headers }) => headers["shoptet-private-api-token"] !== key.key && error(401, "invalid-token"),
    busy: () => ({
      ...error(429, "too-many-requests"),
      headers: { "x-ratelimit-bucket-filling": "200/200", "retry-after": new Date(Date.now() + 1000).toUTCString() },
    }),
    answer({ method }, { pathname, searchParams }, orders) {
      const [path, code] = /^\/api\/orders(?:\/([^/]+))?$/.exec(pathname) ?? [];
      if (method !== "GET" || !path) return error(404, "page-not-found");
      const { email, page = "1", itemsPerPage = "50", include = "", ...unknown } = Object.fromEntries(searchParams);
      if (Object.keys(unknown).length > 0 || itemsPerPage > 50) return error(400, "invalid-parameter");
      if (code) {
        const order = orders.find(({ number }) => number === decodeURIComponent(code));
        return order ? { json: { data: { order: detail(order, include) }, errors: null } } : error(404, "not-found");
      }
      const found = orders.filter((order) => email === undefined || order.email?.toLowerCase() === email.toLowerCase());
      const paginator = {
        totalCount: found.length,
        page: Number(page),
        pageCount: Math.ceil(found.length / itemsPerPage),
      };
      const listed = found.slice((page - 1) * itemsPerPage, page * itemsPerPage).map(head);
      return { json: { data: { orders: listed, paginator }, errors: null } };
    },
  };
}
