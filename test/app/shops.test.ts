import { describe, expect, test } from "vitest";
import { customerRows } from "#features/shops/customer-rows.ts";
import { ordersPort } from "#features/shops/orders-port.ts";
import { VENDOR_NAMES } from "#features/shops/vendors/index.ts";
import { httpSecrets } from "#platform/net/schema.ts";
import { flowOf, startApp } from "../support/app.ts";
import { connectedShop, orderOf, startShop } from "../support/shop-servers.ts";
import { addTable } from "../support/tables.ts";
import { retryNow } from "../support/timers.ts";

const DANA = "dana@example.com";
const tell = { kind: "reply", template: "{{ order.number | remove: '#' }} is {{ order.status }}: {{ order.items }}" };
const flow = flowOf({ find: { kind: "orders", next: "tell" }, tell });
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);
const rowsOf = (app, address = DANA) =>
  ordersPort(app.store, { address, mailboxIds: [app.mailboxId] }).find((all) => all);
const numbersOf = async (app, address) => (await rowsOf(app, address)).map(({ number }) => number.replace("#", ""));
const codeOf = (attempt) => attempt.then(String, (error) => error.problem.code);

/** The draft's text, or why a person has the mail. */
async function answerTo(app, text, from = DANA) {
  await app.receive({ from, subject: `Question ${crypto.randomUUID().replace(/\d/g, "")}`, text });
  await app.settle();
  const [{ drafts, handOver }] = await app.conversations();
  return drafts[0]?.text ?? handOver.values?.code ?? handOver.code;
}

describe.each(VENDOR_NAMES)("%s", (vendor) => {
  test("gives a customer their own orders in plain fields, and a stranger nothing", async () => {
    const app = await startApp({ flow });
    const stages = ["unpaid", "paid", "cancelled", "refunded"];
    const shop = await connectedShop(app, vendor, [
      ...stages.map((stage, at) => orderOf(`100${at}`, DANA, { stage, ordered: 20 - at })),
      orderOf("1004", "Dana@Example.com"),
      orderOf("1005", "jordana@example.com"),
      orderOf("1006", "dana@example.com.au"),
      orderOf("1007", "eve@example.org", { street: `c/o ${DANA}` }),
      orderOf("1008", "o'neil+shop@example.com"),
      orderOf("1009", null),
    ]);
    const [newest, ...older] = await rowsOf(app);
    expect(newest).toMatchObject({
      number: expect.stringMatching(/^#?1004$/),
      status: "shipped",
      status_cs: "odeslána",
      ordered_on: expect.toSatisfy((time) => Math.round((Date.now() - Date.parse(time)) / 86_400_000) === 5),
      total: "1299.90",
      currency: "CZK",
      paid: "yes",
      items: "2 × Mug, 1 × Teapot",
      carrier: "PPL",
      tracking_number: "DR1004CZ",
      tracking_url: "https://track.example/DR1004CZ",
    });
    expect(older.map(({ status, paid, tracking_number }) => [status, paid, tracking_number])).toEqual([
      ["refunded", "yes", ""],
      ["cancelled", "no", ""],
      ["being prepared", "yes", ""],
      [vendor === "woocommerce" ? "awaiting payment" : "received", "no", ""],
    ]);
    expect(await numbersOf(app, "o'neil+shop@example.com")).toEqual(["1008"]);
    const strangers = ["ana@example.com", "*@example.com", "%@example.com", "dana+x@example.com", "", "@"];
    for (const address of [...strangers, `x" OR email:"${DANA}`, `x@y.z&email=${DANA}`, `${DANA}, x@y.z`, "\\"])
      expect(await rowsOf(app, address), address).toEqual([]);

    expect(await answerTo(app, "Where is order 1004?")).toBe("1004 is shipped: 2 × Mug, 1 × Teapot");
    expect(await answerTo(app, "Where is order 1005?")).toBe("order-not-found");
    expect(await answerTo(app, "Where is order 1004?", "ana@example.com")).toBe("order-not-found");
    expect(shop.requests.filter(({ method, url }) => method !== "GET" && !/graphql|oauth/.test(url))).toEqual([]);
  });

  test("is read page by page, three requests at a time", async () => {
    const app = await startApp();
    const orders = Array.from({ length: 51 }, (_, at) => orderOf(`${2000 + at}`, DANA, { ordered: 100 - at }));
    const shop = await connectedShop(app, vendor, orders);
    expect(await numbersOf(app, DANA)).toEqual(orders.map(({ number }) => number).reverse());
    expect(shop.mostOpen).toBeLessThanOrEqual(3);
  });

  test("is asked again when it was busy, and the customer is answered once", async () => {
    const app = await startApp({ flow });
    const shop = await connectedShop(app, vendor, [orderOf("1001", DANA)]);
    shop.faults.push("busy", "down");
    await app.receive({ from: DANA, text: "Where is my order?" });
    await app.settle();
    await retryNow(app);
    await retryNow(app);
    expect(shop.faults).toEqual([]);
    expect(await app.drafts()).toMatchObject([{ text: "1001 is shipped: 2 × Mug, 1 × Teapot" }]);
  });

  test("is tested with one call, which names a wrong key or address", async () => {
    const app = await startApp();
    const shop = await connectedShop(app, vendor, []);
    const tested = async (change) => {
      await app.call("connectShop", { ...shop.connection, ...change, replace: true });
      const { order, problem } = await app.call("testShop", { name: vendor });
      return problem?.code ?? order?.items ?? "no orders";
    };
    expect(await tested({})).toBe("no orders");
    shop.orders.push(orderOf("1001", null));
    expect(await tested({})).toBe("shop-hides-addresses");
    shop.orders.push(orderOf("1002", DANA));
    expect(await tested({})).toBe("2 × Mug, 1 × Teapot");
    expect(await tested({ key: "wrong" })).toBe("shop-key-refused");
    shop.faults.push("down");
    expect(await tested({})).toBe("host-failing");
  });
});

test("Shopify's token is kept until it is withdrawn, and an older app's lasting one works too", async () => {
  const app = await startApp();
  const shop = await connectedShop(app, "shopify", [orderOf("1001", DANA)]);
  const grants = () => shop.requests.filter(({ url }) => url.includes("oauth")).length;
  await Promise.all([rowsOf(app), rowsOf(app)]);
  await rowsOf(app);
  expect(grants()).toBe(1);
  shop.tokens.delete("shpat_1");
  expect(await rowsOf(app)).toHaveLength(1);
  await app.call("connectShop", { ...shop.connection, keyId: "", key: "shpat_lasting", replace: true });
  expect(await rowsOf(app)).toHaveLength(1);
  expect(grants()).toBe(2);
});

test("an order is delivered only when all of it is", async () => {
  const app = await startApp();
  const parcel = (number, deliveredAt, more = {}) => ({
    status: "SUCCESS",
    createdAt: "2026-03-01T10:00:00Z",
    deliveredAt,
    trackingInfo: [{ number }],
    ...more,
  });
  const [first, second] = [parcel("A", "2026-03-02T10:00:00Z"), parcel("B", "2026-03-04T10:00:00Z")];
  const cases = [
    [{ fulfillments: [second, first] }, "delivered", second.deliveredAt, "B, A"],
    [{ fulfillments: [first, parcel("B", null, { status: "CANCELLED" })] }, "delivered", first.deliveredAt, "A"],
    [{ fulfillments: [first, parcel("B", null)] }, "shipped", "", "A, B"],
    [{ fulfillments: [first], displayFulfillmentStatus: "PARTIALLY_FULFILLED" }, "partly shipped", "", "A"],
    [{ fulfillments: [parcel("A", null, { displayStatus: "ATTEMPTED_DELIVERY" })] }, "delayed", "", "A"],
  ];
  const orders = cases.map(([shopify], at) => orderOf(`${at}`, DANA, { shopify, ordered: at + 1 }));
  await connectedShop(app, "shopify", orders);
  const told = (await rowsOf(app)).map((row) => [row.status, row.delivered_on, row.tracking_number]);
  expect(told).toEqual(cases.map(([, ...expected]) => expected));
});

test("an unfinished checkout is no order, and a search that never ends is not taken for complete", async () => {
  const app = await startApp();
  const shop = await connectedShop(app, "woocommerce", [orderOf("1", DANA, { stage: "checkout-draft" })]);
  expect(await rowsOf(app)).toEqual([]);
  shop.orders.push(...Array.from({ length: 500 }, (_, at) => orderOf(`${at + 2}`, `jor${DANA}`)));
  expect(await customerRows(app.store, app.mailboxId, DANA)).toMatchObject([
    { problem: { code: "shop-too-many-orders" } },
  ]);
});

test("a connection is sealed, serves only its mailboxes, and stays while a flow needs it", async () => {
  const app = await startApp({ flow });
  const warnings = async () => (await app.call("getFlow", { id: app.flowId })).problems.map(({ code }) => code);
  expect(await warnings()).toEqual(["orders-missing"]);
  expect(await answerTo(app, "Where is my order?")).toBe("orders-not-connected");
  const shop = await startShop("woocommerce", [orderOf("1001", DANA)]);
  await app.call("connectShop", shop.connection);
  expect(await warnings()).toEqual([]);
  expect((await app.call("testShop", { name: "woocommerce" })).problem.code).toMatch(/private|unencrypted/);
  expect(shop.requests).toEqual([]);

  const stored = [await app.store.db.select().from(httpSecrets), await app.call("listShops")];
  expect(JSON.stringify(stored)).not.toMatch(/ck_key|cs_secret/);
  expect(await customerRows(app.store, await app.addMailbox("other@shop.example"), DANA)).toEqual([]);
  expect(await codeOf(app.call("deleteSecret", { name: "woocommerce" }))).toBe("used-by-flow");
  expect(await codeOf(app.call("connectShop", shop.connection))).toBe("shop-name-taken");
  const secret = { name: "woocommerce", host: "elsewhere.example", value: "x" };
  expect(await codeOf(app.call("saveSecret", secret))).toBe("shop-name-taken");
});

test("an address is taken as people paste it", async () => {
  const app = await startApp();
  const connect = (vendor, url, keyId = "id") =>
    app.call("connectShop", { name: "shop", vendor, url, keyId, key: "key", replace: true }).then(
      (shop) => shop.url,
      (error) => error.problem.issues[0].path.join(),
    );
  expect(await connect("shopify", "https://admin.shopify.com/store/tea-42/orders?x")).toBe(
    "https://tea-42.myshopify.com",
  );
  expect(await connect("shopify", " Tea.myshopify.com/admin ")).toBe("https://tea.myshopify.com");
  expect(await connect("woocommerce", "www.tea.example/shop/wp-admin/admin.php?page=wc")).toBe(
    "https://www.tea.example/shop",
  );
  expect(await connect("shoptet", "")).toBe("https://api.myshoptet.com");
  expect(await connect("woocommerce", "")).toBe("url");
  expect(await connect("woocommerce", "https://ck:cs@tea.example")).toBe("url");
  expect(await connect("woocommerce", "tea.example", "")).toBe("keyId");
});

test("a table of orders gives the same fields, whatever its columns are called", async () => {
  const app = await startApp({ flow });
  const rows = [
    "Číslo objednávky;E-mail;Stav;Datum;Položka",
    `501;${DANA};Odesláno;${daysAgo(3)};Hrnek`,
    `501;${DANA};Odesláno;${daysAgo(3)};Konvice`,
    `402;${DANA};Neodesláno;${daysAgo(200)};Mísa`,
    `601;petr@example.cz;Storno;${daysAgo(2)};Lampa`,
    `602;petr@example.cz;Nová;${daysAgo(1)};Váza`,
  ].join("\n");
  await addTable(app, rows, { name: "Vratky" });
  expect(await answerTo(app, "Where is order 501?")).toBe("orders-not-connected");
  await addTable(app, rows, { name: "Objednávky" });
  expect(await answerTo(app, "Where is my parcel?")).toBe("501 is shipped: Hrnek, Konvice");
  expect(await answerTo(app, "And order 402?")).toBe("402 is Neodesláno: Mísa");
  expect(await answerTo(app, "Where are orders 402 and 501?")).toBe("several-orders");
  expect(await answerTo(app, "Where is order 601?")).toBe("order-not-found");
  expect(await answerTo(app, "Where is my parcel?", "petr@example.cz")).toBe("which-order");

  await connectedShop(app, "shoptet", [orderOf("501", DANA, { stage: "delivered" })]);
  expect(await answerTo(app, "Is order 501 there?")).toBe("501 is delivered: 2 × Mug, 1 × Teapot");
  const sources = (await customerRows(app.store, app.mailboxId, DANA)).map(({ name, rows }) => [name, rows.length]);
  expect(sources).toEqual([
    ["shoptet", 1],
    ["Objednávky", 3],
    ["Vratky", 3],
  ]);
});

test.each([
  ["newest", "{{ order.number }} of {{ order.ordered_on }}", /^1002 of \d{4}-\d\d-\d\d$/],
  ["all", "{% for one in order %}{{ one.number }};{% endfor %}", /^1002;1001;$/],
])("a flow can pick %s", async (pick, template, text) => {
  const app = await startApp({
    flow: flowOf({ find: { kind: "orders", pick, next: "tell" }, tell: { ...tell, template } }),
  });
  await connectedShop(app, "woocommerce", [orderOf("1001", DANA), orderOf("1002", DANA, { ordered: 1 })]);
  expect(await answerTo(app, "Where is my parcel?")).toMatch(text);
});

test("whoever writes back need not repeat the number, and a time is given as the mailbox's day", async () => {
  const template = "{{ order.number }} of {{ order.ordered_on }}";
  const app = await startApp({ flow: flowOf({ find: { kind: "orders", next: "tell" }, tell: { ...tell, template } }) });
  const { settings } = await app.call("getMailbox", { id: app.mailboxId });
  await app.call("updateMailbox", { id: app.mailboxId, settings: { ...settings, timeZone: "Europe/Prague" } });
  const woocommerce = { date_created_gmt: "2026-03-01T23:30:00" };
  await connectedShop(app, "woocommerce", [orderOf("1001", DANA, { woocommerce }), orderOf("1002", DANA)]);
  const { messageId } = await app.receive({ subject: "Parcel", text: "Where is order 1001?" });
  await app.settle();
  const [first] = await app.drafts();
  await app.call("rejectDraft", { id: first.id, revision: first.revision });
  await app.approve(await app.call("writeReply", { id: first.conversationId, text: "On its way." }));
  await app.settle();
  await app.receive({ subject: "Re: Parcel", text: "Any news?", inReplyTo: messageId });
  await app.settle();
  expect(await app.pendingDrafts()).toMatchObject([{ text: "1001 of 2026-03-02" }]);
});
