import { vi } from "vitest";
import { flowOf, startApp } from "./app.ts";
import { pdfOf } from "./pdf.ts";
import { startWebServer } from "./web-server.ts";

export const LABEL = pdfOf(["Return label"]);
const ORDERS = [
  { id: 71, number: "10041", email: "dana@example.com", createdAt: "2026-03-01T09:00:00Z" },
  { id: 73, number: "10043", email: "omar@example.org", createdAt: "2026-03-02T09:00:00Z" },
];

/** A shop that finds an order for whoever asks, and makes a label for each request. `script` may answer in its place. */
export async function startLabelShop(script = (_made, _count) => undefined) {
  const shop = await startWebServer(({ url, body }) => {
    if (url === "/orders")
      return { json: { orders: ORDERS.filter(({ number }) => number === JSON.parse(body).number) } };
    if (url.endsWith(".pdf")) return { body: LABEL };
    const count = shop.labels().length;
    const label = { code: `R${count}`, url: `${shop.url}/R${count}.pdf`, pdf: LABEL.toString("base64") };
    const scripted = script(label, count);
    return scripted === "hang" ? undefined : (scripted ?? { status: 201, json: { label } });
  });
  shop.labels = () => shop.requests.filter(({ url }) => url.startsWith("/labels"));
  return shop;
}

/** Finds the order, has a label made and mails it. `changes` go into the steps of the same names. */
export function returnsFlow({ url }, changes = {}) {
  const steps = {
    find: { kind: "extract", fields: { number: { type: "order-number" } }, next: "look" },
    look: {
      ...{ kind: "lookup", source: "http", method: "POST", url: `${url}/orders`, body: { number: "{{ number }}" } },
      ...{ resultField: "orders", as: "order", next: "make" },
    },
    make: {
      ...{ kind: "webhook", url: `${url}/labels`, body: { order: "{{ order.id }}" }, send: "automatic" },
      ...{ resultField: "label", as: "label", next: "tell" },
    },
    tell: { kind: "reply", template: "Label {{ label.code }}.", files: [{ from: "label.url" }], send: "automatic" },
  };
  return flowOf(Object.fromEntries(Object.entries(steps).map(([name, step]) => [name, { ...step, ...changes[name] }])));
}

export async function startReturns(script = undefined, changes = {}) {
  const shop = await startLabelShop(script);
  const app = await startApp({ flow: returnsFlow(shop, changes), env: { SORTROOM_ALLOWED_HOSTS: shop.host } });
  const ask = async (mail = {}) => {
    const sent = await app.receive({ text: "I want to return order 10041.", ...mail });
    await app.settle();
    return sent;
  };
  const webhooks = async () => (await app.drafts()).filter(({ kind }) => kind === "webhook");
  const until = (check) => vi.waitUntil(check, { timeout: 30_000, interval: 20 });
  return { shop, app, ask, webhooks, until };
}
