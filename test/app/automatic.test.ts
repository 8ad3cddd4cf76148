import { expect, test } from "vitest";
import { flowOf, startApp } from "../support/app.ts";

const flow = flowOf({
  answer: { kind: "reply", template: "Hello {{ sender.name }}, we are open from 9.", send: "automatic" },
});

test("an automatic reply is marked as such and quotes nothing", async () => {
  const app = await startApp({ flow });
  await app.receive({ text: "When are you open? Visit spam.example" });
  await app.settle();
  expect(app.sentMail()).toMatchObject([{ to: "dana@example.com", text: "Hello Dana Reed, we are open from 9." }]);
  expect(app.sentMail()[0].header("auto-submitted")).toBe("auto-replied");
});

test("it waits for approval whenever it could be used as a relay", async () => {
  const app = await startApp({ flow });
  await app.receive([
    { headers: { "Reply-To": "victim@example.net" } },
    { from: '"Win at casino.example" <a@example.net>' },
    { from: `${"Long ".repeat(30)}<b@example.net>` },
    {
      from: "c@example.net",
      headers: { "Authentication-Results": "mx.shop.example; dmarc=fail header.from=example.net" },
    },
    { from: "d@example.net", subject: "Win at https://casino.example" },
  ]);
  await app.settle();
  expect(
    app
      .sentMail()
      .map(({ subject }) => subject)
      .join(),
  ).not.toContain("casino");
  expect((await app.pendingDrafts()).map(({ problem }) => problem.code)).toEqual([
    "hold-reply-to",
    "hold-echo",
    "hold-echo",
    "hold-dmarc",
  ]);
});

test("one address gets three a day", async () => {
  const app = await startApp({ flow });
  await app.receive([1, 2].map((number) => ({ text: `Question ${number}` })));
  await app.settle();
  await app.receive([3, 4, 5].map((number) => ({ text: `Question ${number}` })));
  await app.settle();
  expect(app.sentMail()).toHaveLength(3);
  expect(await app.pendingDrafts()).toMatchObject([{ problem: { code: "hold-address-cap" } }, {}]);
});

test("past the hourly cap, replies wait for approval and can still be approved", async () => {
  const app = await startApp({ flow, env: { SORTROOM_AUTO_SENDS_PER_HOUR: "20" } });
  await app.receive(Array.from({ length: 21 }, (_, number) => ({ from: `customer${number}@example.com` })));
  await app.settle();
  expect(app.sentMail()).toHaveLength(20);
  await app.approve((await app.pendingDrafts())[0]);
  await app.settle();
  expect(new Set(app.sentMail().map(({ to }) => to)).size).toBe(21);
});
