import { expect, test } from "vitest";
import { HOUR, MINUTE } from "#platform/base/time.ts";
import { flowOf, PERSON, startApp } from "../support/app.ts";
import { colleague } from "../support/colleagues.ts";

const FLOW = flowOf({
  sort: {
    kind: "classify",
    categories: {
      vip: { keywords: ["vip"], next: "vip" },
      refund: { keywords: ["refund"], next: "refund" },
      hours: { keywords: ["open"], next: "hours" },
      damage: { keywords: ["broken"], next: "acknowledge" },
      invoice: { keywords: ["invoice"], next: "thank" },
      quote: { keywords: ["quote"], next: "quote" },
    },
  },
  vip: { kind: "tag", tags: ["VIP"], priority: "high", next: "ask" },
  refund: { kind: "reply", template: "Your refund is on its way." },
  hours: { kind: "reply", template: "From 9 to 5.", send: "automatic" },
  acknowledge: { kind: "reply", template: "We will look.", send: "automatic", next: "ask" },
  quote: { kind: "reply", template: "Here is our offer.", send: "automatic", next: "pause" },
  thank: { kind: "reply", template: "Thank you.", send: "automatic", next: "pass" },
  pass: { kind: "forward", to: "accounts@shop.example" },
  pause: { kind: "wait", amount: 3, unit: "days", next: "ask" },
  ask: { kind: "person" },
});

const from = (name, text = "Hello", more = {}) => ({ from: `${name} <${name}@example.com>`, text, ...more });
const list = async (app, input = {}, actor = PERSON) => (await app.call("listConversations", input, actor)).items;
const names = async (...args) => (await list(...args)).map(({ name }) => name);
const named = async (app, name) => (await app.conversations()).find((one) => one.name === name);
const prague = (time) => Date.parse(`2026-${time}+01:00`);

async function setTargets(app, replyTargets, more = {}) {
  await app.call("updateMailbox", {
    id: app.mailboxId,
    settings: { timeZone: "Europe/Prague", replyTargets, ...more },
  });
  await app.settle();
}

test("the highest priority comes first, then the longest waiting, and new mail shifts no page", async () => {
  const app = await startApp({ flow: FLOW });
  const now = Date.now();
  await app.receive(from("b"), { receivedAt: now - 2 * HOUR });
  await app.receive([from("c"), from("d"), from("e")], { receivedAt: now - HOUR });
  await app.receive(from("a"), { receivedAt: now - 3 * HOUR });
  await app.receive(from("answered", "When are you open?"), { receivedAt: now - 9 * HOUR });
  await app.receive(from("bill", "An invoice"), { receivedAt: now - 2 * HOUR });
  await app.receive(from("star", "I am a vip"));
  await app.settle();
  await app.call("tagConversation", { id: (await named(app, "b")).id, priority: "low" });

  const pages = [await app.call("listConversations", { sort: "urgency", limit: 2 })];
  await app.receive(from("late", "Another vip"), { receivedAt: now - HOUR });
  while (pages.at(-1).next)
    pages.push(await app.call("listConversations", { sort: "urgency", limit: 2, cursor: pages.at(-1).next }));
  const rows = pages.flatMap(({ items }) => items);
  expect(rows.map(({ name }) => name)).toEqual(["star", "a", "bill", "c", "d", "e", "answered", "b"]);
  expect(rows[0]).toMatchObject({ mailboxId: app.mailboxId, tags: ["VIP"], priority: "high" });

  expect(await names(app, { place: "person", sort: "waiting", limit: 2 })).toEqual(["a", "b"]);
  expect(await names(app, { tag: "vip", sort: "urgency" })).toEqual(["late", "star"]);
  expect(await names(app, { priority: "low" })).toEqual(["b"]);
  expect((await app.call("listTags")).items).toEqual([{ name: "VIP", conversations: 2 }]);
  for (const cursor of ["x", "1e99_1e99_z", "_"]) await app.call("listConversations", { sort: "deadline", cursor });
});

test("a person's tags and priority can be undone, and no flow overrules their priority", async () => {
  const app = await startApp({ flow: FLOW });
  const first = await app.receive(from("star", "I am a vip"));
  const { id } = await named(app, "star");
  await app.call("tagConversation", { id, add: ["gift"], remove: ["vip"], priority: "urgent" });
  expect(await named(app, "star")).toMatchObject({ tags: ["gift"], priority: "urgent" });
  expect(await app.call("undoDecision", { id })).toMatchObject({ tags: ["VIP"], priority: "high" });

  await app.call("tagConversation", { id, priority: "low" });
  await app.receive(from("star", "Still a vip", { inReplyTo: first.messageId }));
  expect(await named(app, "star")).toMatchObject({ priority: "low" });
  const add = Array.from({ length: 20 }, (_, number) => `tag ${number}`);
  await expect(app.call("tagConversation", { id, add })).rejects.toMatchObject({ problem: { code: "too-many-tags" } });
});

test("targets count business hours, by category and priority, and follow every change", async () => {
  const app = await startApp({ flow: FLOW });
  const receivedAt = prague("01-09T16:00"); // A Friday.
  await app.receive(from("plain"), { receivedAt: receivedAt - HOUR });
  await setTargets(app, [
    { hours: 8 },
    { category: "refund", hours: 4 },
    { priority: "high", hours: 2 },
    { priority: "low", hours: 16 },
  ]);
  await app.receive([from("money", "A refund"), from("star", "I am a vip")], { receivedAt });
  await app.receive(from("robot", "News", { headers: { Precedence: "bulk" } }), { receivedAt });
  const due = async () =>
    Object.fromEntries((await list(app, { sort: "urgency" })).map(({ name, dueAt }) => [name, dueAt]));
  expect(Object.entries(await due())).toEqual([
    ["star", prague("01-12T10:00")],
    ["money", prague("01-12T12:00")],
    ["plain", prague("01-12T15:00")],
    ["robot", null],
  ]);
  expect(await named(app, "money")).toMatchObject({ warnAt: prague("01-12T11:00") });
  expect(await names(app, { due: "overdue", sort: "deadline" })).toEqual(["star", "money", "plain"]);

  await app.call("tagConversation", { id: (await named(app, "plain")).id, priority: "low" });
  expect(await due()).toMatchObject({ plain: prague("01-13T15:00") });
  const businessHours = { days: [1, 2, 3, 4, 5, 6], from: "09:00", to: "17:00" };
  await app.call("updateMailbox", { id: app.mailboxId, settings: { businessHours } });
  await app.settle();
  expect(await due()).toMatchObject({ star: prague("01-10T10:00") });
  await setTargets(app, []);
  expect(Object.values(await due())).toEqual([null, null, null, null]);
});

test("the first real reply stops the clock and is kept for reports; an acknowledgement is none", async () => {
  const app = await startApp({ flow: FLOW });
  await setTargets(app, [{ hours: 1 }], {
    businessHours: { days: [1, 2, 3, 4, 5, 6, 7], from: "00:00", to: "00:00", holidays: "none" },
  });
  const receivedAt = Math.floor(Date.now() / MINUTE) * MINUTE - 50 * MINUTE;
  const texts = {
    money: "A refund",
    hours: "When are you open?",
    damage: "It is broken",
    offer: "A quote",
    idle: "Hi",
  };
  const first = await app.receive(
    Object.entries(texts).map(([name, text]) => from(name, text)),
    { receivedAt },
  );
  await app.settle();
  const [time, target] = [expect.any(Number), receivedAt + HOUR];
  const met = { openedAt: receivedAt, firstDueAt: target, firstReplyAt: time, dueAt: null };
  expect(await named(app, "hours")).toMatchObject({ ...met, settledAt: time });
  expect(await named(app, "offer")).toMatchObject({ ...met, place: "waiting", settledAt: null });
  expect(await named(app, "damage")).toMatchObject({ place: "person", dueAt: target, firstReplyAt: null });
  expect(await names(app, { due: "soon", sort: "waiting" })).toEqual(["money", "damage", "idle"]);
  expect(await names(app, { due: "overdue" })).toEqual([]);

  await app.approve((await app.pendingDrafts())[0]);
  await app.settle();
  const { firstReplyAt } = await named(app, "money");
  await app.receive(from("money", "And now?", { inReplyTo: first.messageId }), { receivedAt: target });
  expect(await named(app, "money")).toMatchObject({ ...met, firstReplyAt, dueAt: target + HOUR, settledAt: null });

  const { id } = await named(app, "idle");
  expect(await app.call("closeConversation", { id })).toMatchObject({
    dueAt: null,
    firstReplyAt: null,
    settledAt: time,
  });
  expect(await app.call("reopenConversation", { id })).toMatchObject({ dueAt: target, settledAt: null });
  expect(await app.call("reopenConversation", { id: (await named(app, "hours")).id })).toMatchObject({ dueAt: null });
});

test("Mine holds what waits for me and where I am mentioned, and only those who see the mailbox can be", async () => {
  const app = await startApp({ flow: FLOW });
  await app.receive([from("a"), from("b"), from("c"), from("d")]);
  const [d, c, b, a] = await list(app);
  const [bob, vera] = [await colleague(app, "Bob"), await colleague(app, "Vera", { role: "viewer" })];
  await colleague(app, "Stranger", { mailboxIds: ["another"] });
  for (const { id } of [a, b, c]) await app.call("assignConversation", { id, assigneeId: "bob" });
  await app.call("closeConversation", { id: b.id });
  await app.call("snoozeConversation", { id: c.id, until: Date.now() + HOUR });
  for (const { id } of [a, d]) await app.call("addNote", { id, text: "@Bob @Vera look", mentions: ["bob", "vera"] });

  expect(await list(app, { place: "mine" }, bob)).toMatchObject([{ name: "d", mentionsYou: true }, { name: "a" }]);
  expect((await app.call("getStatus", {}, bob)).counts.mine).toBe(2);
  expect((await app.call("getConversation", { id: d.id }, bob)).notes).toMatchObject([{ mentionsYou: true }]);
  expect(await names(app, { place: "mine" }, { ...vera, kind: "assistant" })).toEqual([]);
  expect(await names(app, { place: "mine" }, { ...vera, mailboxIds: ["another"] })).toEqual([]);

  await app.call("addNote", { id: d.id, text: "Done" }, bob);
  await app.call("dismissMentions", { id: a.id }, vera);
  expect([await names(app, { place: "mine" }, bob), await names(app, { place: "mine" }, vera)]).toEqual([["a"], ["d"]]);

  expect((await app.call("listMentionable", { id: a.id })).items.map(({ name }) => name)).toEqual(["Bob", "Vera"]);
  await expect(app.call("addNote", { id: a.id, text: "Look", mentions: ["stranger"] })).rejects.toMatchObject({
    problem: { code: "mention-cannot-see" },
  });
});

test("a conversation that we begin has no tags and no deadline", async () => {
  const app = await startApp({ flow: FLOW });
  await setTargets(app, [{ hours: 8 }]);
  await app.call("startConversation", {
    mailboxId: app.mailboxId,
    to: "carrier@example.com",
    subject: "A parcel",
    text: "Where is it?",
  });
  expect(await list(app)).toMatchObject([{ tags: [], priority: "normal", dueAt: null }]);
});

test("a saved view is its owner's alone, and goes with the address that it names", async () => {
  const app = await startApp({ flow: FLOW });
  const [ada, bob] = [await colleague(app, "Ada"), await colleague(app, "Bob")];
  await app.call("saveView", { name: "Stars", query: { tag: "old" } }, ada);
  const { id } = await app.call("saveView", { name: "Stars", query: { tag: "vip", days: 7, sort: "waiting" } }, ada);
  expect((await app.call("listSavedViews", {}, ada)).items).toEqual([
    { id, name: "Stars", query: { tag: "vip", days: "7", sort: "waiting" } },
  ]);
  expect((await app.call("listSavedViews", {}, bob)).items).toEqual([]);
  await expect(app.call("deleteView", { id }, bob)).rejects.toMatchObject({ kind: "missing" });

  await app.call("saveView", { name: "Dana", query: { address: "dana@example.com" } }, ada);
  await app.call("eraseCorrespondent", { address: "dana@example.com" });
  expect(JSON.stringify(await app.call("listSavedViews", {}, ada))).not.toContain("dana@example.com");
});
