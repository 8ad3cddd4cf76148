import { expect, test, vi } from "vitest";
import { startAgent, warningsOf } from "../support/agent.ts";
import { flowOf, startApp, TOKEN } from "../support/app.ts";
import { IN } from "../support/languages.ts";
import { calling, replyingWith } from "../support/model-server.ts";
import { startWebServer } from "../support/web-server.ts";

const refund = (order) => calling("shop__refund", { order, amount: 1299 });
const problemOf = async (app) => (await app.conversations("problem"))[0]?.problem;
const NOT_REFUNDED = /^Not done: shop__refund \(order: 1001, amount: 1299\)/;

test.each([
  ["its server is down", ({ shop }) => shop.stop()],
  ["its server refuses", ({ shop }) => (shop.tools.refund.run = () => Promise.reject(new Error("Too old")))],
  ["it was switched off", ({ app }) => app.call("setToolPolicy", { server: "shop", tool: "refund", disabled: true })],
])("an approved call is said not to have been made when %s, even after the reply has gone", async (_why, spoil) => {
  const agent = await startAgent([refund("1001"), replyingWith("Refunded.")], { shop: true });
  const { app, handle, outcome } = agent;
  const { request } = await handle();
  await spoil(agent);
  await app.call("decideToolCall", { id: request.id, approve: true });
  const { draft } = await outcome();
  if (draft) await app.approve(draft);
  await app.settle();
  expect((await problemOf(app))?.message).toMatch(NOT_REFUNDED);
  expect(IN.cs.problem(await problemOf(app)).message).toMatch(/^Neprovedeno: shop__refund/);
});

test("another order's refund does not hide one that failed, and a second try that works clears it", async () => {
  const script = [refund("1001"), refund("1002"), refund("1001"), replyingWith("Refunded.")];
  const { app, shop, handle, outcome } = await startAgent(script, { shop: true });
  const approve = async ({ request }) => app.call("decideToolCall", { id: request.id, approve: true }).then(outcome);
  shop.tools.refund.run = () => (shop.calls.length === 1 ? Promise.reject(new Error("Locked")) : "Refunded.");
  const third = await approve(await approve(await handle()));
  expect((await problemOf(app))?.message).toMatch(NOT_REFUNDED);
  const { place, draft } = await approve(third);
  expect([place, warningsOf(draft)]).toEqual(["approval", []]);
});

test("an approved call that newer mail overtakes before it leaves is not forgotten", async () => {
  const { app, shop, outcome } = await startAgent([refund("1001"), replyingWith("Hello.")], { shop: true });
  const { messageId } = await app.receive({ text: "Refund me." });
  const { request } = await outcome();
  await app.store.transaction(async () => {
    await app.call("decideToolCall", { id: request.id, approve: true });
    await app.receive({ text: "Hello?", inReplyTo: messageId });
  }, app.mailboxId);
  expect((await vi.waitUntil(() => problemOf(app), { timeout: 30_000, interval: 250 })).message).toMatch(NOT_REFUNDED);
  expect(shop.calls).toEqual([]);
});

test("a webhook that fails says first that it was not delivered, or that it may not have been", async () => {
  const crm = await startWebServer(() => ({ status: 500 }));
  const app = await startApp({ flow: flowOf({ call: { kind: "webhook", url: crm.url } }) });
  await app.receive({ text: "Hello" });
  const [draft] = await app.pendingDrafts();
  await app.approve(draft);
  await app.settle();
  const [{ problem }] = await app.drafts("failed");
  expect(problem.message).toMatch(/^Not done: the webhook to 127\.0\.0\.1:\d+ was not delivered\. .*private network/);
  expect(IN.cs.problem(problem).message).toMatch(/^Neprovedeno: .*síti/);

  await app.call("allowHost", { host: crm.host });
  await app.call("retryDraft", draft, TOKEN);
  await app.settle();
  expect((await app.drafts())[0].problem.message).toMatch(/^Perhaps not done: .*status 500/);
});
