import { expect, test } from "vitest";
import { forPages, perform } from "#server/operations/perform.ts";
import { flowOf, PERSON, startApp } from "../support/app.ts";
import { pdfOf } from "../support/pdf.ts";
import { connectedShop, orderOf } from "../support/shop-servers.ts";
import { addTable } from "../support/tables.ts";
import { mailWithFiles, PICTURE, SCRIPTED_SVG } from "../support/with-files.ts";

const DANA = "dana@example.com";
const find = { kind: "lookup", table: "orders", as: "order", next: "answer" };
const answer = { kind: "reply", template: "It is {{ order.status }}." };

async function asked(steps, prepare = addTable) {
  const app = await startApp({ flow: flowOf(steps) });
  const source = await prepare(app);
  await app.receive({ text: "Where is my order?" });
  const latest = async () => {
    await app.settle();
    return (await app.conversations())[0];
  };
  const pick = async (row, position = 0) => app.call("pickRow", { id: (await latest()).runId, position, row });
  const texts = async () => (await app.pendingDrafts()).map(({ text }) => text);
  return { app, source, latest, pick, texts };
}

test.each([{}, { newestBy: "status" }])(
  "a person picks among the sender's own rows, and may pick again: %o",
  async (more) => {
    const { app, latest, pick, texts } = await asked({ find: { ...find, ...more }, answer });
    const { place, runId } = await latest();
    expect(place).toBe("person");
    for (const wrong of [[2], [0, 5]])
      await expect(pick(...wrong)).rejects.toMatchObject({ problem: { code: "no-such-row" } });
    await pick(1);
    expect(await texts()).toEqual(["It is being packed."]);
    await expect(app.call("pickRow", { id: runId, position: 0, row: 0 })).rejects.toMatchObject({ kind: "conflict" });
    await pick(0);
    expect(await texts()).toEqual(["It is shipped."]);
    await app.approve((await app.pendingDrafts())[0]);
    await expect(pick(1)).rejects.toMatchObject({ problem: { code: "already-answered" } });
  },
);

test("what left before or after the look-up does not leave again", async () => {
  const forward = (to, next) => ({ kind: "forward", to, next });
  const { app, pick, texts } = await asked({
    before: forward("first@shop.example", "find"),
    find: { ...find, next: "after" },
    after: forward("second@shop.example", "answer"),
    answer,
  });
  for (const _forward of ["before", "after"]) {
    await app.approve((await app.pendingDrafts())[0]);
    await app.settle();
  }
  for (const [row, status] of [
    [1, "being packed"],
    [0, "shipped"],
  ]) {
    await pick(row, 1);
    expect(await texts()).toEqual([`It is ${status}.`]);
  }
  expect(app.sentMail()).toHaveLength(2);
});

test("a shop's orders can be picked among and listed, and it is asked once however often they are", async () => {
  const orders = [orderOf("1001", DANA), orderOf("1002", DANA), orderOf("1003", "petr@example.cz")];
  const steps = { find: { kind: "orders", next: "answer" }, answer: { ...answer, template: "{{ order.email }}" } };
  const {
    app,
    source: shop,
    latest,
    pick,
    texts,
  } = await asked(steps, (app) => connectedShop(app, "woocommerce", orders));
  const { id, handOver } = await latest();
  expect(handOver.code).toBe("which-order");
  await pick(0);
  expect(await texts()).toEqual([DANA]);

  await addTable(app);
  const list = async (source = undefined) => (await app.call("listCustomerRows", { id, source })).sources;
  const before = shop.requests.length;
  expect(await list("table")).toMatchObject([{ name: "orders", total: 2 }]);
  expect(shop.requests).toHaveLength(before);
  const all = await list();
  expect(all).toMatchObject([{ source: "shop", total: 2 }, { source: "table" }]);
  expect(JSON.stringify(all)).not.toContain("petr");
  const after = shop.requests.length;
  await Promise.all([list("shop"), list("shop")]);
  expect(shop.requests).toHaveLength(after);
});

test("a shop that is down says so beside the tables' rows, and is then left alone", async () => {
  const { app, latest } = await asked({ ask: { kind: "person" } });
  const shop = await connectedShop(app, "woocommerce", [orderOf("1001", DANA)]);
  shop.faults.push(...Array(10).fill("down"));
  const { id } = await latest();
  const answer = { sources: [{ source: "shop", rows: [], problem: expect.anything() }, { total: 2 }] };
  expect(await app.call("listCustomerRows", { id })).toMatchObject(answer);
  const asks = shop.requests.length;
  expect(await app.call("listCustomerRows", { id })).toMatchObject(answer);
  expect(shop.requests).toHaveLength(asks);
});

test("an attachment is previewed by its content, whatever it is called", async () => {
  const app = await startApp();
  await app.receive(
    mailWithFiles([
      ["photo.dat", "text/html", PICTURE],
      ["invoice.png", "image/png", pdfOf(["Invoice"])],
      ["logo.png", "image/png", SCRIPTED_SVG],
      ["page.pdf", "application/pdf", "<html>%PDF-1.4<script></script>"],
    ]),
  );
  const [{ latestMessageId: id }] = await app.conversations();
  expect((await app.call("listPreviews", { id })).types).toEqual(["image/png", "application/pdf", null, null]);
  expect((await app.call("getAttachment", { id, position: 0 })).download.type).toBe("image/png");
});

test("the pages' thread reads a small mail's content itself, and leaves a large one to the worker", async () => {
  const app = await startApp();
  const handedOver = [];
  const store = forPages(app.store, (name, input, call) => {
    handedOver.push(name);
    return perform(name, input, { ...call, store: app.store });
  });
  const names = ["listPreviews", "getAttachment", "getMessageHtml"];
  for (const [bytes, expected] of [
    [1000, []],
    [500_000, names],
  ]) {
    const text = `--b\nContent-Type: text/html\n\n<p>Hello</p>\n--b\nContent-Type: application/pdf\n\n${"x".repeat(bytes)}\n--b--`;
    const address = `${bytes}@example.com`;
    await app.receive({ from: address, text, headers: { "Content-Type": 'multipart/mixed; boundary="b"' } });
    const [{ id: conversationId }] = (await app.call("listConversations", { address })).items;
    const { latestMessageId: id } = await app.call("getConversation", { id: conversationId });
    for (const name of names) await perform(name, { id, position: 0 }, { store, actor: PERSON });
    expect(handedOver).toEqual(expected);
  }
});

test("a snippet takes the sender's only order without a look-up, and offers each of several", async () => {
  const { app } = await asked({ ask: { kind: "person" } });
  await app.receive({ from: "petr@example.cz" });
  await app.receive({ from: "stranger@example.com" });
  const text = "Order {{ order.number }}";
  await app.call("saveSnippet", { name: "Order", text });
  async function filledFor(address) {
    const [{ id }] = (await app.call("listConversations", { address })).items;
    return (await app.call("fillSnippets", { id })).items[0];
  }
  const filled = (number) => ({ text: `Order ${number}`, unfilled: [], origins: ["lookup"] });
  expect(await filledFor("petr@example.cz")).toMatchObject({ ...filled(2026003), byOrder: [] });
  expect(await filledFor(DANA)).toMatchObject({ text, byOrder: [filled(2026001), filled(2026002)] });
  expect(await filledFor("stranger@example.com")).toMatchObject({ text, byOrder: [] });
});
