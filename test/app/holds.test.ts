import { expect, test } from "vitest";
import { users } from "#core/operations/schema.ts";
import { flowOf, startApp } from "../support/app.ts";
import { OUR_ADDRESS } from "../support/mail.ts";

const reply = (template, next = undefined) => ({ kind: "reply", template, send: "automatic", next });
const hello = { hello: reply("Hello {{ sender.name }}") };
const forward = {
  subject: "Fwd: Kettle",
  text: "Yours?\n\n---------- Forwarded message ---------\nFrom: Irena <irena@example.org>\nDate: Thu, 31 Dec 2026 at 10:00\nSubject: Kettle\nTo: <pavel@example.net>\n\nIt leaks.",
};
const endless = { text: "A line of a log that somebody has pasted into the mail.\n".repeat(10_000) };

test.each([
  ["hold-reply-to", hello, { headers: { "Reply-To": "other@example.net" } }],
  ["hold-echo", hello, { from: '"Win at casino.example" <a@example.net>' }],
  [
    "hold-dmarc",
    hello,
    { headers: { "Authentication-Results": "mx.shop.example; dmarc=fail header.from=example.com" } },
  ],
  ["hold-spam", hello, { headers: { "X-Spam-Flag": "YES" } }],
  ["partly-read", hello, endless],
  ["partly-read", { file: { kind: "close" } }, endless],
  ["hold-address-cap", { a: reply("One", "b"), b: reply("Two", "c"), c: reply("Three", "d"), d: reply("Four") }, {}],
  ["template-repeated", { a: reply("One", "b"), b: reply("One") }, {}],
  ["colleague-forward", hello, { ...forward, from: `pavel@${OUR_ADDRESS.split("@")[1]}` }],
  ["colleague-forward", hello, { ...forward, from: "alena@example.net" }],
  [undefined, hello, { ...forward, from: "stranger@example.net" }],
])("a live run and a try agree on %s (%#)", async (code, steps, mail) => {
  const app = await startApp({ flow: flowOf(steps) });
  const alena = { id: "alena", name: "Alena", email: "alena@example.net", role: "owner" };
  await app.store.db.insert(users).values({ ...alena, createdAt: new Date(), updatedAt: new Date() });
  await app.receive(mail);
  await app.settle();
  const [{ handOver }] = await app.conversations();
  const live = { stopped: handOver?.code, holds: (await app.drafts()).map(({ problem }) => problem?.code) };

  const { halt, steps: tried } = await app.call("tryFlow", { id: app.flowId });
  const holds = tried.flatMap(({ draft }) => (draft ? [draft.hold?.code] : []));
  expect({ stopped: halt.problem?.code, holds }).toEqual(live);
  expect(live.stopped ?? live.holds.at(-1)).toBe(code);
});
