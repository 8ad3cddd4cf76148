import { createHmac } from "node:crypto";
import { expect, onTestFinished, test, vi } from "vitest";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { drafts } from "#core/outbox/schema.ts";
import { continueRun } from "#core/runs/continue.ts";
import { mailboxTasks, runs } from "#core/runs/schema.ts";
import { portsFor } from "#server/worker/ports.ts";
import { flowOf, startApp } from "../support/app.ts";
import { startModelServer } from "../support/model-server.ts";
import { addTable, ORDERS, upload } from "../support/tables.ts";
import { startWebServer } from "../support/web-server.ts";

const reply = (template, more = {}) => ({ kind: "reply", template, ...more });
const texts = async (app) => (await app.pendingDrafts()).map(({ text }) => text);
const runsOf = (app) => app.store.db.select().from(runs).orderBy(runs.id);
const handOvers = async (app) => (await runsOf(app)).flatMap(({ halt }) => halt.problem?.code ?? []);

async function withModel(script) {
  const model = await startModelServer(script);
  onTestFinished(model.stop);
  return model;
}

const orderStatus = (tell = reply("Order {{ order.order }} is {{ order.status }}.")) =>
  flowOf({
    find: { kind: "extract", fields: { number: { type: "order-number" } }, next: "look" },
    look: { kind: "lookup", table: "Orders", column: "Order", key: "number", as: "order", next: "tell" },
    tell,
  });

test("'where is my order?' is answered with no model, and only to the order's owner", async () => {
  const app = await startApp({ flow: orderStatus() });
  await addTable(app);
  await app.receive([
    { text: "Kde je objednávka č. 2026002?" },
    { text: "Where is order 2026003?" },
    { text: "Where is order 2026003?", from: "petr@example.cz", headers: { "Reply-To": "dana@example.com" } },
    { text: "Where is my parcel?" },
  ]);
  expect(await texts(app)).toEqual(["Order 2026002 is being packed."]);
  expect(await handOvers(app)).toEqual(["row-not-found", "row-not-found", "value-not-found"]);
});

test("with no key the sender's own row is found, and of several only what they agree on", async () => {
  const app = await startApp({
    flow: flowOf({
      look: { kind: "lookup", table: "orders", next: "tell" },
      tell: reply("It is {% if row.status == 'delivered' %}delivered{% else %}not here{% endif %}."),
    }),
  });
  await app.receive({ from: "petr@example.cz" });
  await addTable(app);
  await app.receive([{ from: "Petr@Example.cz", text: "Again" }, { from: "dana@example.com" }]);
  expect(await texts(app)).toEqual(["It is delivered."]);
  expect(await handOvers(app)).toEqual(["no-such-table", "several-values"]);
});

test("the model is asked only when patterns fail, and its key counts only if it stands in the mail", async () => {
  const model = await withModel(({ user }) => ({ json: { number: user.includes("2026001") ? "2026001" : "2026002" } }));
  const app = await startApp({
    flow: orderStatus(reply("It is {{ order.status }}.", { send: "automatic" })),
    env: model.env,
  });
  await addTable(app, ORDERS, { public: true });
  await app.receive([
    { text: "order 2026002" },
    { text: "Any news on 2026001 please" },
    { text: "Any news on my last one" },
  ]);
  await app.settle();
  expect(model.requests).toHaveLength(2);
  expect(
    app
      .sentMail()
      .map(({ text }) => text)
      .sort(),
  ).toEqual(["It is being packed.", "It is shipped."]);
  expect(await handOvers(app)).toEqual(["key-not-in-mail"]);
});

test("a value that the model picked never leaves without approval", async () => {
  const model = await withModel(() => ({ json: { product: "blue mug" } }));
  const flow = flowOf({
    find: { kind: "extract", fields: { product: {} }, next: "tell" },
    tell: reply("{% assign it = product %}About the {{ it }}.", { send: "automatic" }),
  });
  const app = await startApp({ flow, env: model.env });
  await app.receive({ text: "Is the blue mug in stock?" });
  await app.settle();
  expect(await app.drafts()).toMatchObject([
    { status: "pending", text: "About the blue mug.", problem: { code: "hold-model-text" } },
  ]);
});

test("write drafts from instructions and looked-up facts, or hands over, and spends nothing on robots", async () => {
  const model = await withModel(({ user }) => ({
    json: { reply: user.includes("shipped") ? "It has left." : null, reason: "The table." },
  }));
  const app = await startApp({
    flow: orderStatus({ kind: "write", instructions: "Tell them the status." }),
    env: model.env,
  });
  await addTable(app);
  await app.receive([
    { text: "order 2026001" },
    { text: "order 2026002" },
    { text: "order 2026001!", headers: { Precedence: "bulk" } },
  ]);
  await app.settle();
  expect(await texts(app)).toEqual(["It has left."]);
  expect(await handOvers(app)).toEqual(["model-declined"]);
  expect(
    model.requests.map(({ system }) => [system.includes("Tell them the status."), system.includes("2026")]),
  ).toEqual([
    [true, false],
    [true, false],
  ]);
});

test("a reply follows the sender's language, carries its attachment, and is not repeated in another language", async () => {
  const app = await startApp();
  const file = await upload(app, "uploadFlowFile", { name: "terms.pdf", type: "application/pdf" }, "%PDF");
  const definition = flowOf({
    tell: reply("Thank you.", { translations: { cs: "Děkujeme." }, attachments: [file.id], send: "automatic" }),
  });
  const { revision } = await app.call("saveFlowDraft", { id: app.flowId, base: 1, definition });
  await app.call("publishFlow", { id: app.flowId, revision });
  const first = await app.receive({ text: "Dobrý den, pošlete mi prosím obchodní podmínky." });
  await app.settle();
  await app.receive([
    { text: "Could you send that to me in English, please?", inReplyTo: first.messageId },
    { text: "Could you send me your terms, please?", from: "eve@example.org" },
  ]);
  await app.settle();
  expect(app.sentMail()).toMatchObject([
    { text: "Děkujeme.", attachments: [{ filename: "terms.pdf" }] },
    { to: "eve@example.org", text: "Thank you." },
  ]);
  expect(await handOvers(app)).toEqual(["template-repeated"]);
});

test("if takes the first branch that fits, and knows a first contact", async () => {
  const branches = [
    { conditions: [{ field: "first-contact", test: "yes" }], next: "welcome" },
    { conditions: [{ field: "subject", test: "contains", value: "invoice" }], next: "filed" },
  ];
  const app = await startApp({
    flow: flowOf({ which: { kind: "if", branches }, welcome: reply("Welcome."), filed: reply("Filed.") }),
  });
  for (const subject of ["Invoice 1", "Invoice 2", "Something else"]) await app.receive({ subject });
  expect(await texts(app)).toEqual(["Welcome.", "Filed."]);
  expect(await handOvers(app)).toEqual(["no-branch"]);
});

test("label, mark-read and move are queued for the mail server in order", async () => {
  const app = await startApp({
    flow: flowOf({
      a: { kind: "label", label: "Faktury", next: "b" },
      b: { kind: "mark-read", next: "c" },
      c: { kind: "move", folder: "Účetní" },
    }),
  });
  await app.receive({ headers: { Precedence: "bulk" } });
  const tasks = await app.store.db.select().from(mailboxTasks).orderBy(mailboxTasks.id);
  expect(tasks.map(({ action }) => action)).toEqual([
    { type: "label", label: "Faktury" },
    { type: "mark-read" },
    { type: "move", folder: "Účetní" },
  ]);
});

test("a forward waits for approval, and the flow goes on once it has left", async () => {
  const flow = flowOf({
    pass: { kind: "forward", to: "books@shop.example", note: "From {{ sender.name }}", next: "tell" },
    tell: reply("Passed on."),
  });
  const app = await startApp({ flow });
  await app.receive({ subject: "Invoice", text: "Please pay." });
  await app.settle();
  expect(app.sentMail()).toEqual([]);
  await app.approve((await app.pendingDrafts())[0]);
  await app.settle();
  expect(app.sentMail()).toMatchObject([
    { recipients: ["books@shop.example"], text: expect.stringContaining("From Dana Reed") },
  ]);
  expect(await texts(app)).toEqual(["Passed on."]);
});

test("an automatic forward does not send the recipient's own auto-reply back to them", async () => {
  const app = await startApp({
    flow: flowOf({ pass: { kind: "forward", to: "books@example.org", send: "automatic" } }),
  });
  await app.receive([{}, { from: "books@example.org", headers: { "Auto-Submitted": "auto-replied" } }]);
  await app.settle();
  expect((await app.drafts()).map(({ status }) => status)).toEqual(["sent", "pending"]);
});

test("a webhook is signed, keeps the mail's text as text, and is retried under one id", async () => {
  const crm = await startWebServer((_request, count) => ({ status: count === 1 ? 503 : 204 }));
  const flow = flowOf({
    call: { kind: "webhook", url: `${crm.url}/hook`, fields: { title: "{{ mail.subject }}" }, send: "automatic" },
  });
  const app = await startApp({ flow, env: { SORTROOM_ALLOWED_HOSTS: crm.host } });
  await app.receive({ subject: '", "admin": "yes' });
  await vi.waitFor(async () => expect(await app.drafts("sent")).toHaveLength(1), { timeout: 30_000 });

  const [first, { headers, body }] = crm.requests;
  const { key } = await app.call("showSigningKey", { host: crm.host });
  const signed = `${first.headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`;
  expect(JSON.parse(body)).toEqual({ title: '", "admin": "yes' });
  expect(headers["webhook-signature"]).toBe(
    `v1,${createHmac("sha256", Buffer.from(key.slice(6), "base64"))
      .update(signed)
      .digest("base64")}`,
  );
});

test("a webhook waits for approval, and fails in view if its private host is not allowed", async () => {
  const crm = await startWebServer(() => ({}));
  const app = await startApp({ flow: flowOf({ call: { kind: "webhook", url: crm.url } }) });
  await app.receive({});
  await app.settle();
  await app.approve((await app.pendingDrafts())[0]);
  await app.settle();
  expect(await app.drafts()).toMatchObject([{ status: "failed", problem: { code: "private-address" } }]);
  expect(crm.requests).toEqual([]);
});

test("a webhook whose job comes early, as between machines whose clocks differ, still goes", async () => {
  const crm = await startWebServer(() => ({}));
  const flow = flowOf({ call: { kind: "webhook", url: crm.url, send: "automatic" } });
  const app = await startApp({ flow, env: { SORTROOM_ALLOWED_HOSTS: crm.host } });
  await app.receive([]);
  await app.store.transaction(async () => {
    await app.receive({});
    await app.store.db.update(drafts).set({ sendAt: Date.now() + 500 });
  });
  await vi.waitFor(() => expect(crm.requests).toHaveLength(1), { timeout: 20_000 });
});

test("an HTTP look-up escapes its values, presents its secret, and drops somebody else's answer", async () => {
  const shop = await startWebServer(({ url }) =>
    url.includes("none")
      ? { status: 404 }
      : { body: '{"data": {"customer": {"email": "Dana@example.com"}, "parcel": 12345678901234567890}}' },
  );
  const look = {
    kind: "lookup",
    source: "http",
    url: `${shop.url}/orders/{{ mail.subject }}`,
    secret: "shop",
    resultField: "data",
    addressField: "customer.email",
  };
  const app = await startApp({
    flow: flowOf({ look: { ...look, next: "tell" }, tell: reply("Parcel {{ row.parcel }}.") }),
  });
  await app.call("allowHost", { host: shop.host });
  await app.call("saveSecret", { name: "shop", host: shop.host, value: "t0ken" });
  await app.receive([
    { subject: "1/../admin?x=#" },
    { subject: "1", from: "eve@example.org" },
    { subject: "none" },
    { subject: ".." },
  ]);
  await app.settle();
  expect(await texts(app)).toEqual(["Parcel 12345678901234567890."]);
  expect(await handOvers(app)).toEqual(["row-not-found", "row-not-found", "row-not-found"]);
  expect(shop.requests.map(({ url }) => url).sort()).toEqual([
    "/orders/1",
    "/orders/1%2F..%2Fadmin%3Fx%3D%23",
    "/orders/none",
  ]);
  expect(shop.requests[0].headers.authorization).toBe("Bearer t0ken");
});

const followUp = flowOf({
  ask: reply("Which order?", { send: "automatic", next: "wait" }),
  wait: { kind: "wait", amount: 3, unit: "days", answered: "find", next: "remind" },
  find: { kind: "extract", fields: { number: { type: "order-number" } }, next: "thank" },
  thank: reply("Looking at {{ number }}."),
  remind: reply("Do you still need help?"),
});

test("an answer resumes the waiting run after a restart, on its own version, and starts no other", async () => {
  const app = await startApp({ flow: followUp });
  const first = await app.receive({});
  await app.settle();
  const { revision } = await app.call("saveFlowDraft", {
    id: app.flowId,
    base: 1,
    definition: flowOf({ other: { kind: "person" } }),
  });
  await app.call("publishFlow", { id: app.flowId, revision });
  await app.restart();
  await app.receive({ text: "2026001", inReplyTo: first.messageId });
  expect(await texts(app)).toEqual(["Looking at 2026001."]);
  expect(await runsOf(app)).toHaveLength(1);
});

test("with no answer, the reminder is drafted when the time is up", async () => {
  const app = await startApp({ flow: followUp });
  await app.receive({});
  await app.settle();
  const [{ id, turn, halt }] = await runsOf(app);
  expect((halt.until - Date.now()) / 86_400_000).toBeCloseTo(3, 1);
  expect(await texts(app)).toEqual([]);
  // The timer's job, as the queue runs it three days later.
  await continueRun(app.store, { runId: id, turn }, portsFor(app.store));
  expect(await texts(app)).toEqual(["Do you still need help?"]);
});

test("an answer that came during downtime counts, though the time is up before it is synced", async () => {
  const app = await startApp({ flow: followUp });
  const first = await app.receive({});
  await app.settle();
  const [{ id, turn }] = await runsOf(app);
  await app.store.db.update(mailboxes).set({ lastSyncAt: Date.now() - 86_400_000 });
  await continueRun(app.store, { runId: id, turn }, portsFor(app.store));
  await app.receive({ text: "2026001", inReplyTo: first.messageId });
  expect(await app.drafts()).toMatchObject([{ status: "sent" }, { text: "Looking at 2026001." }]);
});
