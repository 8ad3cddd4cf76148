import { eq } from "drizzle-orm";
import { expect, onTestFinished, test, vi } from "vitest";
import { drafts } from "#core/outbox/schema.ts";
import { deliverWebhook } from "#core/outbox/webhook.ts";
import { continueRun } from "#core/runs/continue.ts";
import { runs } from "#core/runs/schema.ts";
import { auditLog, files } from "#platform/db/schema.ts";
import { portsFor } from "#server/worker/ports.ts";
import { flowOf, PERSON, startApp, TOKEN } from "../support/app.ts";
import { DEAD_PORT } from "../support/dead-port.ts";
import { publish } from "../support/flow-edits.ts";
import { LABEL, returnsFlow, startLabelShop, startReturns } from "../support/label-shop.ts";
import { startModelServer } from "../support/model-server.ts";
import { startWebServer } from "../support/web-server.ts";

const latest = async (app) => (await app.conversations())[0];
const sent = (app) =>
  app
    .sentMail()
    .map(({ text, attachments }) => [text.split("\n\nOn ")[0], ...attachments.map(({ filename }) => filename)]);

/** Does now what the draft's job would do at its time. */
async function whenDue(app, { id }, change = { sendAt: Date.now() }) {
  await app.store.db.update(drafts).set(change).where(eq(drafts.id, id));
  await deliverWebhook(app.store, id);
  await app.settle();
}

test("a label waits for approval, is made exactly as shown, and is mailed from its address and from base64", async () => {
  const tell = { files: [{ from: "label.url" }, { from: "label.pdf", name: "Štítek.pdf" }] };
  const { shop, app, ask, webhooks } = await startReturns(undefined, { make: { send: undefined }, tell });
  await ask();
  const [draft] = await webhooks();
  expect([draft.status, draft.problem, shop.labels()]).toEqual(["pending", null, []]);

  await app.approve(draft);
  await app.settle();
  expect(shop.labels()).toMatchObject([{ body: draft.text, headers: { "idempotency-key": draft.id } }]);
  expect(JSON.parse(draft.text)).toEqual({ order: 71 });
  expect(sent(app)).toEqual([["Label R1.", "label.pdf", "Štítek.pdf"]]);
  expect(app.sentMail()[0].attachments.map(({ content }) => LABEL.equals(Buffer.from(content)))).toEqual([true, true]);
  expect(JSON.stringify(await app.store.db.select().from(runs))).not.toContain("JVBERi");
  expect((await latest(app)).place).toBe("done");

  await app.call("eraseCorrespondent", { address: "dana@example.com" });
  expect(await app.store.db.select().from(files)).toEqual([]);
});

test("a stranger changes nothing: not by another's number, nor in another's name", async () => {
  const { shop, app, ask, webhooks } = await startReturns(undefined, { make: { body: { order: "{{ number }}" } } });
  await ask({ from: "eve@example.net" });
  await ask({ from: "eve@example.net", subject: "Again", headers: { "Reply-To": "dana@example.com" } });
  expect(await webhooks()).toMatchObject([{ status: "pending", problem: { code: "hold-not-their-mail" } }]);
  expect([shop.labels(), app.sentMail()]).toEqual([[], []]);

  await ask({ from: "omar@example.org", text: "Please take back order 10043." });
  expect(shop.labels().map(({ body }) => JSON.parse(body))).toEqual([{ order: "10043" }]);
});

test.each([
  ["no look-up", { find: { next: "make" }, make: { body: { order: "{{ number }}" } } }],
  ["a public look-up", { look: { access: "public" } }],
])("after %s a request waits with a warning, and so does a reply with its answer", async (_name, changes) => {
  const { shop, app, ask, webhooks } = await startReturns(undefined, changes);
  await ask({ from: "eve@example.net" });
  const [draft] = await webhooks();
  expect([draft.status, draft.problem.code, shop.labels()]).toEqual(["pending", "hold-unconfirmed-value", []]);
  await app.approve(draft);
  await app.settle();
  expect([app.sentMail(), await app.pendingDrafts()]).toMatchObject([[], [{ text: "Label R1." }]]);
});

test("a 429 is waited out as long as it asks, across a restart, and sent again under the same key", async () => {
  const busy = { status: 429, headers: { "retry-after": "120" } };
  const { shop, app, ask, webhooks } = await startReturns((_label, count) => (count === 1 ? busy : undefined));
  await ask();
  await app.restart();
  await app.settle();
  const [draft] = await app.store.db.select().from(drafts);
  expect([draft.status, shop.labels().length]).toEqual(["approved", 1]);
  expect(draft.sendAt - Date.now()).toBeGreaterThan(60_000);
  await whenDue(app, draft);
  expect(shop.labels().map(({ headers }) => headers["idempotency-key"])).toEqual([draft.id, draft.id]);
  expect([sent(app), await webhooks()]).toMatchObject([[["Label R2.", "label.pdf"]], [{ status: "sent" }]]);
});

test("a server that hangs is not asked again; a person gives the label, and the flow goes on", async () => {
  const { shop, app, webhooks, until } = await startReturns(() => "hang");
  const clocks = [];
  const timeout = vi
    .spyOn(AbortSignal, "timeout")
    .mockImplementation(() => clocks[clocks.push(new AbortController()) - 1].signal);
  onTestFinished(() => timeout.mockRestore());
  await app.receive({ text: "I want to return order 10041." });
  await until(() => shop.labels().length > 0);
  for (const clock of clocks) clock.abort(new DOMException("Too slow", "TimeoutError"));
  await app.settle();
  await app.restart();
  const [draft] = await webhooks();
  expect([draft.status, draft.problem.code, (await latest(app)).place]).toEqual(["unknown", "host-slow", "problem"]);

  await app.call("markDraftSent", { id: draft.id, revision: 1, answer: { code: "R9", url: `${shop.url}/R9.pdf` } });
  await app.settle();
  expect([sent(app), shop.labels().length]).toEqual([[["Label R9.", "label.pdf"]], 1]);
  expect((await app.drafts()).at(-1).origins).toContain("person");
});

test("a crash while the request is under way ends with a person, who may have it sent again", async () => {
  const { shop, app, ask, webhooks } = await startReturns(undefined, { make: { send: undefined } });
  await ask();
  // All that a killed process leaves: the claim, and a job that is handed out again.
  await whenDue(app, (await webhooks())[0], { status: "sending", sentAt: Date.now() - 60_000 });
  const [draft] = await webhooks();
  expect([draft.status, draft.problem.code, shop.labels()]).toEqual(["unknown", "request-interrupted", []]);
  await app.call("retryDraft", draft, TOKEN);
  await app.settle();
  expect(sent(app)).toEqual([["Label R1.", "label.pdf"]]);
});

test("only an answer that rules out a change is tried again or called a failure", async () => {
  const errors = (code) => [{ message: "No", extensions: { code } }];
  const answers = [
    [{ status: 500 }, "unknown"],
    [{ status: 503 }, "unknown"],
    [{ status: 303, headers: { location: "/done" } }, "unknown"],
    [{ json: { data: { make: null }, errors: errors("OOPS") } }, "unknown"],
    [{ json: { errors: errors("INTERNAL_SERVER_ERROR") } }, "unknown"],
    [{ body: "<html>" }, "unknown"],
    [{ status: 503, headers: { "retry-after": "600" } }, "approved"],
    [{ headers: { "retry-after": "600" }, json: { errors: errors("THROTTLED") } }, "approved"],
    [{ status: 422, json: { error: "Too old" } }, "failed"],
    [{ json: { errors: errors("ACCESS_DENIED") } }, "failed"],
    [{ json: { data: { make: { userErrors: [{ message: "Too old" }] } } } }, "failed"],
    [{ json: { data: { make: { id: 1, userErrors: [] } } } }, "sent"],
  ];
  const shop = await startWebServer(({ body }) => answers[/\d+/.exec(JSON.parse(body).variables.of)[0]][0]);
  const body = { query: "mutation ($of: String) { make(of: $of) { id } }", variables: { of: "{{ sender.address }}" } };
  const flow = flowOf({ make: { kind: "webhook", url: shop.url, body, send: "automatic" } });
  const app = await startApp({ flow, env: { SORTROOM_ALLOWED_HOSTS: shop.host } });
  await app.receive(answers.map((_answer, at) => ({ from: `c${at}@example.com` })));
  await app.settle();
  expect((await app.drafts()).map(({ status }) => status)).toEqual(answers.map(([, status]) => status));
  expect(shop.requests).toHaveLength(answers.length);
});

test("a cut connection is unclear too, and a request confirmed with no answer leaves the reply to a person", async () => {
  const host = `127.0.0.1:${DEAD_PORT}`;
  const down = await startReturns(undefined, { make: { url: `http://${host}/labels` } });
  await down.app.call("allowHost", { host });
  await down.ask();
  expect(await down.webhooks()).toMatchObject([{ status: "unknown", problem: { code: "host-unreachable" } }]);

  const { app, ask, webhooks } = await startReturns((label) => ({ status: 500, json: { label } }));
  await ask();
  await app.call("markDraftSent", { id: (await webhooks())[0].id, revision: 1 });
  await app.settle();
  expect([app.sentMail(), await latest(app)]).toMatchObject([
    [],
    { place: "person", handOver: { code: "answer-missing" } },
  ]);
});

test("a customer who writes again gets one label, whether the first request waits or has gone", async () => {
  const asking = { make: { send: undefined }, tell: { send: undefined } };
  const { shop, app, ask, webhooks } = await startReturns(undefined, asking);
  const { messageId } = await ask();
  await ask({ text: "Hello? Order 10041.", inReplyTo: messageId });
  expect(await webhooks()).toMatchObject([{ status: "stale" }, { status: "pending", problem: null }]);
  await app.approve((await webhooks())[1]);
  await app.settle();

  await ask({ text: "Still there? Order 10041.", inReplyTo: messageId });
  const third = (await webhooks())[2];
  expect(third).toMatchObject({ status: "pending", problem: { code: "hold-request-repeated" } });
  await app.call("markDraftSent", { id: third.id, revision: 1 });
  await app.settle();
  expect([await app.pendingDrafts(), shop.labels().length]).toMatchObject([[{ text: "Label R1." }], 1]);
});

test("a request about the same order waits whatever the mail's words or the day, and one about no order does not", async () => {
  const body = { order: "{{ order.id }}", note: "{{ mail.text }}" };
  const { shop, app, ask, webhooks } = await startReturns(undefined, { make: { body } });
  const sending = async (make, by) => {
    const flow = returnsFlow(shop, { look: { next: "count" }, make });
    flow.steps.count = { kind: "compute", operation: "add-days", value: "today", with: by, as: "by", next: "make" };
    await publish(app, flow);
  };
  const holds = async () => (await webhooks()).map(({ problem }) => problem?.code);
  await ask();
  await ask({ subject: "Another thread", text: "Order 10041 goes back." });
  expect(await holds()).toEqual([undefined, "hold-request-repeated"]);

  const omar = { from: "omar@example.org", text: "Please take back order 10043." };
  await sending({ body: { ...body, by: "{{ by }}" } }, 14);
  const { messageId } = await ask(omar);
  await sending({ body: { ...body, by: "{{ by }}" } }, 15);
  await ask({ ...omar, text: "Hello? Order 10043.", inReplyTo: messageId });
  expect((await holds()).slice(2)).toEqual([undefined, "hold-request-repeated"]);

  await sending({ body: { from: "{{ sender.address }}", note: "{{ mail.text }}" } }, 14);
  await ask({ subject: "A third", text: "One ticket for order 10041." });
  await ask({ subject: "A fourth", text: "And another for order 10041." });
  expect((await holds()).slice(4)).toEqual([undefined, undefined]);
});

test("the same request in a new conversation waits, and an answer that no run awaits comes into view", async () => {
  const { shop, app, ask, webhooks } = await startReturns();
  await ask();
  const { messageId } = await ask({ subject: "Another thread", text: "Order 10041 goes back." });
  const second = (await webhooks())[1];
  expect([second.problem.code, shop.labels().length]).toEqual(["hold-request-repeated", 1]);

  await ask({ subject: "Re: Another thread", text: "Or rather order 99999.", inReplyTo: messageId });
  await app.approve(second);
  await app.settle();
  expect(await latest(app)).toMatchObject({ place: "problem", problem: { code: "answer-unused" } });
});

test.each([
  ["private-address", (label) => ({ ...label, url: `http://127.0.0.1:${DEAD_PORT}/label.pdf` })],
  ["not-a-file", (label) => ({ ...label, url: label.url.replace(/R1\.pdf/, "sign-in") })],
  ["not-a-file", (label) => ({ ...label, url: { storedFile: "another-customers" } })],
  ["missing-value", ({ code }) => ({ code })],
])("no reply goes without its file: %s", async (code, spoil) => {
  const { app, ask } = await startReturns((label) => ({ json: { label: spoil(label) } }));
  const file = { name: "x.pdf", type: "application/pdf", size: 1, createdAt: 0, content: LABEL };
  await app.store.db.insert(files).values({ id: "another-customers", ...file });
  await ask();
  expect([app.sentMail(), (await latest(app)).handOver?.code]).toEqual([[], code]);
});

test("two requests of one mail that meet in a webhook share its label, in one reply", async () => {
  const shop = await startLabelShop();
  const model = await startModelServer(() => ({ json: { category: "return", also: ["exchange"] } }));
  onTestFinished(model.stop);
  const categories = { return: { next: "find" }, exchange: { next: "find" } };
  const { steps } = returnsFlow(shop, { tell: { template: "For the {{ category }}: {{ label.code }}." } });
  const flow = flowOf({ sort: { kind: "classify", categories }, ...steps });
  const app = await startApp({ flow, env: { ...model.env, SORTROOM_ALLOWED_HOSTS: shop.host } });
  await app.receive({ text: "Take back the mug of order 10041, and swap the pot." });
  await app.settle();
  const [{ text, attachments }] = await app.pendingDrafts();
  expect([text, attachments.length, shop.labels().length]).toEqual([
    "For the return: R1.\n\nFor the exchange: R1.",
    1,
    1,
  ]);
});

test("a try and a replay make no label and store no file", async () => {
  const { shop, app, ask, until } = await startReturns();
  await ask();
  const before = [shop.labels().length, await app.store.db.$count(files)];
  const { steps, outcome } = await app.call("tryFlow", { id: app.flowId });
  expect([outcome, steps.at(-1).draft.text, steps.at(-1).detail.files]).toEqual([
    "send",
    "Label ‹label.code›.",
    ["label"],
  ]);
  await app.call("startReplay", { id: app.flowId });
  await until(async () => (await app.call("getReplay", { id: app.flowId })).status === "done");
  expect([shop.labels().length, await app.store.db.$count(files)]).toEqual(before);
});

test("a test of a webhook is sent only when confirmed, and leaves nothing of the customer behind", async () => {
  const { shop, app } = await startReturns();
  const input = { id: app.flowId, step: returnsFlow(shop).steps.make, values: { "order.id": 71717 } };
  expect(JSON.parse((await app.call("previewRequest", input)).body)).toEqual({ order: 71717 });
  const unfinished = { ...input, step: { ...input.step, url: "" } };
  await expect(app.call("previewRequest", unfinished)).rejects.toThrow(
    /cannot be tested yet\. "[A-Z][^"]+" is not right\./,
  );
  await expect(app.call("testRequest", input)).rejects.toThrow("was not sent");
  const designer = { ...TOKEN, scopes: ["read", "design"] };
  await expect(app.call("testRequest", { ...input, confirmed: true }, designer)).rejects.toThrow("was not sent");
  await expect(
    app.call("testRequest", { ...input, confirmed: true }, { ...PERSON, kind: "assistant" }),
  ).rejects.toThrow();
  expect(shop.requests).toEqual([]);

  expect(await app.call("testRequest", { ...input, confirmed: true })).toMatchObject({
    status: 201,
    answer: { label: { code: "R1" } },
  });
  expect(await app.store.db.$count(files)).toBe(0);
  const audited = (await app.store.db.select().from(auditLog)).filter(({ action }) => action === "testRequest");
  expect(audited.map(({ details }) => details.host)).toEqual([shop.host]);
  expect(JSON.stringify(audited)).not.toContain("71717");
});

test("a GraphQL look-up takes the sender's newest row, waits out a 429, and takes errors for a failure", async () => {
  const order = (name, email, createdAt) => ({ node: { name, email, createdAt } });
  const edges = [
    order("old", "dana@example.com", "2026-03-01T12:00:00+05:00"),
    order("new", "dana@example.com", "2026-03-01T09:00:00Z"),
    order("other", "not-dana@example.com", "2026-04-01T09:00:00Z"),
  ];
  const shop = await startWebServer(({ body }, count) => {
    if (count === 1) return { status: 429, headers: { "retry-after": "120" } };
    const errors = body.includes("broken") ? [{ message: "Field is gone" }] : undefined;
    return { json: { data: { orders: { edges } }, errors } };
  });
  const body = {
    query: "query ($email: String!) { orders(email: $email) { name } }",
    variables: { email: "{{ sender.address }}" },
  };
  const look = { kind: "lookup", source: "http", method: "POST", url: shop.url, body, resultField: "data.orders" };
  const flow = flowOf({
    look: { ...look, newestBy: "createdAt", as: "order", next: "tell" },
    tell: { kind: "reply", template: "{{ order.name }}" },
  });
  const app = await startApp({ flow, env: { SORTROOM_ALLOWED_HOSTS: shop.host } });
  await app.receive({});
  await app.settle();
  await app.restart();
  const [{ id, turn, halt }] = await app.store.db.select().from(runs);
  expect(halt.retry.at - Date.now()).toBeGreaterThan(60_000);
  await continueRun(app.store, { runId: id, turn }, portsFor(app.store));
  await app.receive([{ from: "eve@example.net" }, { from: "broken@example.net" }]);
  await app.settle();

  expect(await app.drafts()).toMatchObject([{ text: "new" }]);
  expect(shop.requests[0]).toMatchObject({ method: "POST", headers: { "content-type": "application/json" } });
  const [first, ...others] = await app.store.db.select().from(runs).orderBy(runs.id);
  expect(first.state.variables.order.candidates.map(({ name }) => name)).toEqual(["new", "old"]);
  expect(others.map((run) => run.halt.problem.code)).toEqual(["row-not-found", "query-failed"]);
});
