import { expect, onTestFinished, test } from "vitest";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { sendDueNotices } from "#features/notices/notify.ts";
import { HOUR, MINUTE } from "#platform/base/time.ts";
import { flowOf, startApp } from "../support/app.ts";
import { OUR_ADDRESS } from "../support/mail.ts";
import { connectAnother, eventually, serverFor } from "../support/mailbox.ts";
import { sortingInto, startModelServer } from "../support/model-server.ts";
import { startWebServer } from "../support/web-server.ts";

const flow = flowOf({ answer: { kind: "reply", template: "We have it." } });

async function withWebhook(channel, options = { flow }) {
  const hook = { status: 200 };
  const { url, requests: received } = await startWebServer(() => ({ status: hook.status }));
  const app = await startApp(options);
  const saved = await app.call("saveNoticeChannel", {
    format: "json",
    target: `${url}/secret-topic`,
    ...channel,
  });
  return { app, hook, received, saved, at: (time) => sendDueNotices(app.store, time) };
}

test("waiting drafts are told once, without their mail, and again only for something new", async () => {
  const { app, received, saved, at } = await withWebhook({ format: "slack", events: ["waiting"] });
  await app.receive({ subject: "My diagnosis" });
  await at(Date.now());
  await at(Date.now() + HOUR);
  expect(received.map(({ body }) => JSON.parse(body))).toEqual([
    { text: "*Mail waits for you*\nTo approve: 1\n<http://127.0.0.1:3000/inbox|Sortroom>" },
  ]);
  await app.receive({ from: "eva@example.com" });
  await at(Date.now() + MINUTE);
  expect(received).toHaveLength(1);
  await at(Date.now() + HOUR);
  expect(received[1].body).toContain("To approve: 2");
  expect(JSON.stringify([saved, await app.call("listNoticeChannels")])).not.toContain("secret-topic");
});

test("a deadline counts business hours only", async () => {
  const { app, received, at } = await withWebhook({
    format: "ntfy",
    events: ["overdue"],
    deadlineHours: 4,
    language: "cs",
  });
  await app.call("updateMailbox", { id: app.mailboxId, settings: { timeZone: "Europe/Prague" } });
  await app.restart();
  const [friday, monday] = ["2026-03-27T15:00+01:00", "2026-03-30T11:00+02:00"].map(Date.parse);
  await app.receive({}, { receivedAt: friday });
  await at(monday - 10 * MINUTE);
  expect(received).toEqual([]);
  await at(monday + 10 * MINUTE);
  expect(received).toMatchObject([
    { body: "Bez odpovědi po termínu: 1", headers: { click: "http://127.0.0.1:3000/inbox" } },
  ]);
});

test("a target warns once before it passes, and once after", async () => {
  const { app, received, at } = await withWebhook({ events: ["overdue"], deadlineHours: 1 });
  const settings = { timeZone: "Europe/Prague", replyTargets: [{ hours: 4 }] };
  await app.call("updateMailbox", { id: app.mailboxId, settings });
  const morning = Date.parse("2026-03-26T09:00+01:00");
  await app.receive({}, { receivedAt: morning });
  const told = [];
  for (const hours of [2.9, 3.1, 3.6, 4.1, 5]) {
    await at(morning + hours * HOUR);
    told.push(received.length);
  }
  expect(told).toEqual([0, 1, 1, 2, 2]);
  expect(received.map(({ body }) => JSON.parse(body))).toMatchObject([
    { event: "due-soon", text: "Near the deadline: 1", link: expect.stringContaining("due=soon") },
    { event: "overdue" },
  ]);
});

test("each outage is told once and so is its end, and a refused notice is tried again", async () => {
  const { app, hook, received, at } = await withWebhook({ events: ["sync"] });
  const now = Date.now();
  hook.status = 500;
  await at(now + HOUR);
  expect((await app.call("listNoticeChannels")).items).toMatchObject([
    { problem: { message: expect.stringContaining("500") } },
  ]);
  hook.status = 200;
  await at(now + 2 * HOUR);
  await at(now + 3 * HOUR);
  await app.store.db.update(mailboxes).set({ lastSyncAt: now + 4 * HOUR });
  await at(now + 4 * HOUR);
  await at(now + 5 * HOUR);
  expect(received.map(({ body }) => JSON.parse(body))).toMatchObject(
    ["sync", "sync", "recovered", "sync"].map((event) => ({ event, text: expect.stringContaining(OUR_ADDRESS) })),
  );
});

test("a mailbox that reads but cannot send is told of too", async () => {
  const { app, received, at } = await withWebhook({ events: ["sync"] });
  app.smtp.password = "changed";
  await app.restart();
  await eventually(() => app.call("getMailbox", { id: app.mailboxId })).toMatchObject({
    sendOutage: { problem: { code: "smtp-sign-in" } },
  });
  await app.store.db.update(mailboxes).set({ lastSyncAt: Date.now() + HOUR });
  await at(Date.now());
  expect(received).toEqual([]);
  await at(Date.now() + HOUR);
  expect(received.map(({ body }) => JSON.parse(body).text)).toEqual([`${OUR_ADDRESS}: cannot send`]);
});

test("an outage that could not be mailed is told once the mailbox is back", async () => {
  const app = await startApp();
  await app.call("saveNoticeChannel", { format: "email", target: "alena@example.net", events: ["sync"] });
  const now = Date.now();
  app.smtp.faults.push(451);
  await sendDueNotices(app.store, now + HOUR);
  expect([app.smtp.faults, app.sentMail()]).toEqual([[], []]);
  await app.store.db.update(mailboxes).set({ lastSyncAt: now + 3 * HOUR });
  await sendDueNotices(app.store, now + 2 * HOUR);
  await sendDueNotices(app.store, now + 3 * HOUR);
  expect(app.sentMail()).toMatchObject([{ subject: "Sortroom: A mailbox was down, and works again" }]);
});

test("an e-mail channel, and its test, say that it cannot tell of an outage, until something else can", async () => {
  const app = await startApp();
  const save = (channel) => app.call("saveNoticeChannel", { format: "email", ...channel });
  const warnings = async () => (await app.call("listNoticeChannels")).items.map(({ warning }) => warning?.code);
  const { id } = await save({ target: "alena@example.net" });
  await save({ target: "Support@shop.example" });
  await save({ target: "eva@example.net", events: ["digest"] });
  expect(await app.call("testNoticeChannel", { id })).toMatchObject({ warning: { code: "notice-one-carrier" } });
  expect(await warnings()).toEqual(["notice-one-carrier", "notice-one-carrier", undefined]);

  await connectAnother(app, await serverFor(), "sales@shop.example");
  expect(await warnings()).toEqual([undefined, undefined, undefined]);
  await app.call("deleteNoticeChannel", { id });
  expect(await warnings()).toEqual(["notice-to-itself", undefined]);
  await save({ format: "ntfy", target: "https://ntfy.example/topic", events: ["sync"] });
  expect(await warnings()).toEqual([undefined, undefined, undefined]);
});

test("a budget nearly spent is told", async () => {
  const model = await startModelServer(() => ({ ...sortingInto("one"), usage: { input: 900_000, output: 0 } }));
  onTestFinished(model.stop);
  const { app, received, at } = await withWebhook(
    { events: ["budget"] },
    { env: model.env, flow: flowOf({ sort: { kind: "classify", categories: { one: {} } } }) },
  );
  await app.call("setModelLimits", { caps: { daily: 1, monthly: 100 }, price: { input: 1, output: 1 } });
  await app.restart();
  await at(Date.now());
  await app.receive({});
  await app.settle();
  await at(Date.now());
  expect(received.map(({ body }) => JSON.parse(body).text)).toEqual(["Spent today: $0.90 / $1.00"]);
});

test("the digest comes once a day, at its time", async () => {
  const { app, received, at } = await withWebhook({ events: ["digest"], digestAt: "07:30" });
  await app.call("updateMailbox", { id: app.mailboxId, settings: { timeZone: "UTC" } });
  const counts = [];
  for (const time of ["01T07:00", "01T07:31", "01T12:00", "02T01:00", "02T07:31"]) {
    await at(Date.parse(`2099-06-${time}Z`));
    counts.push(received.length);
  }
  expect(counts).toEqual([0, 1, 1, 1, 2]);
});

test("a notice mailed to the watched mailbox, and an answer to it, start no loop", async () => {
  const app = await startApp({ flow: flowOf({ pass: { kind: "forward", to: "books@shop.example" } }) });
  await app.call("saveNoticeChannel", { format: "email", target: OUR_ADDRESS, events: ["waiting"] });
  await app.receive({});
  await sendDueNotices(app.store);
  const [notice] = app.sentMail();
  expect(notice.header("auto-submitted")).toBe("auto-generated");
  await app.receive([notice.source, { from: "tickets@example.net", inReplyTo: notice.messageId }]);
  await sendDueNotices(app.store, Date.now() + HOUR);
  expect(app.sentMail()).toHaveLength(1);
  expect(await app.drafts()).toHaveLength(1);
  expect(await app.conversations("automated")).toHaveLength(2);
});
