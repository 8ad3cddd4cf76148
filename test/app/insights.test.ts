import Papa from "papaparse";
import { expect, onTestFinished, test } from "vitest";
import { attachBounce } from "#core/conversations/bounces.ts";
import { rollUp } from "#features/reports/roll-up.ts";
import { DAY, HOUR, MINUTE } from "#platform/base/time.ts";
import { flowOf, PERSON, startApp } from "../support/app.ts";
import { approveAll, customer, customers } from "../support/customers.ts";
import { edited } from "../support/flow-edits.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { sortingInto, startModelServer } from "../support/model-server.ts";
import { rejectForGood } from "../support/timers.ts";

const FORMULA = '=HYPERLINK("x");=1+1, vrácení';
const FLOW = flowOf({
  sort: {
    kind: "classify",
    categories: {
      hours: { keywords: ["open"], next: "hours" },
      thanks: { keywords: ["thanks"] },
      [FORMULA]: { keywords: ["refund"], next: "refund" },
    },
  },
  hours: { kind: "reply", template: "We are open from 9 to 5.", send: "automatic" },
  refund: { kind: "reply", template: "Your refund is on its way." },
});

async function startShop(env = {}) {
  const model = await startModelServer(() => ({ ...sortingInto("hours"), usage: { input: 1000, output: 0 } }));
  onTestFinished(model.stop);
  const app = await startApp({ flow: FLOW, env: { ...model.env, SORTROOM_LEARNING: "off", ...env } });
  async function report(input = {}, actor = PERSON) {
    await app.settle();
    for (;;) {
      const answer = await app.call("getInsights", input, actor);
      if (answer.complete) return answer;
    }
  }
  const csv = async (table) => (await app.call("exportInsights", { table })).download.content;
  return { app, report, csv };
}

const asking = (number, text, more = {}) => mailFrom({ from: customer(number).from, text, ...more });

test("it counts each mail once, on its last run's rung, with all that was paid for it", async () => {
  const { app, report } = await startShop({ SORTROOM_MODEL_PRICE: "2/0" });
  await app.receive([
    asking(0, "A refund, please"),
    asking(1, "Are you open?"),
    asking(2, "Is anybody there on Sunday?"),
  ]);
  await app.receive(asking(3, "An old refund"), { history: true });
  const first = await report();
  expect(first.total).toMatchObject({
    mails: 3,
    rungs: { rule: 2, model: 1 },
    calls: 1,
    cost: 0.002,
    avoidedCalls: 2,
    saved: 0.004,
  });
  expect(first.categories).toMatchObject([
    { category: "hours", mails: 2, cost: 0.002 },
    { category: FORMULA, mails: 1, cost: 0 },
  ]);

  const [{ runId }] = await app.pendingDrafts();
  await app.call("correctCategory", { id: runId, category: "thanks" });
  await app.restart();
  const second = await report();
  expect(second.total).toMatchObject({ mails: 3, cost: 0.002, sent: 2, automatic: 2 });
  expect(second.categories.map(({ category }) => category)).toEqual(["hours", "thanks"]);
});

test("every figure matches a stream whose truth is known", async () => {
  const model = await startModelServer(({ user, schema }) => ({
    ...(schema.properties.reply
      ? { text: JSON.stringify({ reply: "Try sencha.", reason: "" }) }
      : sortingInto(user.includes("Sunday") ? "hours" : "thanks")),
    usage: { input: schema.properties.reply ? 5000 : 1000, output: 0 },
  }));
  onTestFinished(model.stop);
  const flow = edited(FLOW, (steps) => {
    steps.sort.categories.advice = { keywords: ["advice"], next: "write" };
    steps.sort.categories.order = { keywords: ["order"], next: "finer" };
    steps.finer = { kind: "classify", categories: { late: { keywords: ["late"], next: "ask" } } };
    steps.write = { kind: "write", instructions: "Advise." };
    steps.ask = { kind: "person" };
  });
  const app = await startApp({ flow, env: { ...model.env, SORTROOM_LEARNING: "off", SORTROOM_MODEL_PRICE: "1/0" } });
  const texts = [
    ...Array(3).fill("Any advice?"),
    ...Array(2).fill("Are you open?"),
    "In on Sunday?",
    "My order is late",
    "A refund, please",
  ];
  const mails = texts.map((text, number) => asking(number, text));
  await app.receive(mails);
  await app.settle();
  const away = { inReplyTo: mails[3].messageId, headers: { "Auto-Submitted": "auto-replied" } };
  await app.receive(asking(3, "I am away.", away));
  const drafts = await app.pendingDrafts();
  const to = (number) => drafts.find(({ to }) => to === customer(number).address);
  await app.call("correctCategory", { id: to(7).runId, category: "thanks" });
  await rollUp(app.store, MINUTE);
  await rejectForGood(app, to(2));
  await approveAll(app, ({ id }) => (id === to(1).id ? "Try oolong." : undefined));
  await rollUp(app.store, MINUTE);

  const { total, categories, waiting, callPrice } = await app.call("getInsights");
  expect({ ...total, callPrice, waiting: waiting.total }).toMatchObject({
    mails: 9,
    rungs: { rule: 3, learned: 0, model: 3, agent: 0, person: 3 },
    calls: 4,
    cost: 0.016,
    // Keywords sorted three for advice, two for hours, the refund, and the late order twice. One was a robot's.
    avoidedCalls: 9,
    callPrice: 0.001,
    saved: expect.closeTo(0.009, 9),
    ...{ sent: 5, automatic: 3, bounced: 0, reopened: 0, unedited: 1, edited: 1, rejected: 1 },
    firstReply: { replies: 5 },
    waiting: 2,
  });
  expect(categories.find(({ category }) => category === "advice")).toMatchObject({ mails: 3, cost: 0.015 });
});

test("it counts what the server accepted, what bounced and who had to write again", async () => {
  const { app, report } = await startShop();
  const mails = customers(4).map((_, number) => asking(number, "A refund, please"));
  await app.receive(mails, { receivedAt: Date.now() - 2 * HOUR });
  const waiting = await report();
  expect(waiting).toMatchObject({ total: { sent: 0, firstReply: { median: null } }, waiting: { total: 4 } });

  await approveAll(app, ({ to }) => (to === customer(0).address ? "It was sent today." : undefined));
  expect((await report()).total).toMatchObject({ sent: 4, unedited: 3, edited: 1, bounced: 0 });
  const { messageId } = app.sentMail().find(({ to }) => to === customer(1).address);
  await attachBounce(app.store, app.mailboxId, { messageId, recipient: null, reason: "No such user" });
  await app.receive([
    asking(2, "Many thanks", { inReplyTo: mails[2].messageId }),
    asking(3, "Still no refund", { inReplyTo: mails[3].messageId }),
  ]);
  const { total, waiting: left } = await report();
  expect(total).toMatchObject({ mails: 6, sent: 4, bounced: 1, reopened: 1, firstReply: { replies: 3 } });
  expect(total.firstReply.median / HOUR).toBeCloseTo(2, 0.7);
  expect(left.oldest).toMatchObject([{ address: customer(3).address }]);
});

test("a reply from another mail program puts the mail on the person's rung, on the day when it came", async () => {
  const { app, report } = await startShop();
  const mail = asking(0, "A refund, please");
  await app.receive(mail, { receivedAt: Date.now() - 3 * DAY });
  await report();
  await app.receive({ from: OUR_ADDRESS, to: customer(0).address, inReplyTo: mail.messageId }, { direction: "out" });
  const { periods } = await report({ days: 7, series: true });
  expect(periods.map(({ rungs }) => rungs.person + 10 * rungs.rule)).toEqual([0, 0, 0, 1, 0, 0, 0]);
  expect((await report({ days: 2 })).total.mails).toBe(0);
});

test("an unknown price is never zero, on the page or in a file that a spreadsheet opens safely", async () => {
  const { app, report, csv } = await startShop();
  await app.receive([asking(0, "A refund, please"), asking(1, "Is anybody there on Sunday?")]);
  expect((await report()).total).toMatchObject({ cost: null, unpricedMails: 1, saved: null, avoidedCalls: 1 });
  const rows = (text) => Papa.parse(text, { header: true, skipEmptyLines: true }).data;
  expect(rows(await csv("days")).find(({ mails }) => mails === "2")).toMatchObject({
    cost_usd: "unknown",
    saved_usd: "unknown",
  });
  const file = await csv("categories");
  expect(rows(file)).toContainEqual(
    expect.objectContaining({ category: `'=HYPERLINK("x");'=1+1, vrácení`, cost_usd: "0" }),
  );
  expect(file).not.toMatch(/(^|[,;\n])"*=/);
});

test("sample mail, other people's mailboxes and senders kept from models stay out", async () => {
  const { app, report } = await startShop();
  const sample = await app.call("addSampleMailbox", { language: "en" });
  await app.receive(asking(0, "A refund, please"));
  expect(await report()).toMatchObject({ total: { mails: 1 }, waiting: { total: 1 } });
  expect((await report({ mailboxId: sample.id })).total.mails).toBeGreaterThan(1);

  const outsider = { ...PERSON, mailboxIds: [sample.id] };
  expect(await report({}, outsider)).toMatchObject({ total: { mails: 0 }, categories: [], waiting: { oldest: [] } });
  await expect(report({ mailboxId: app.mailboxId }, outsider)).rejects.toMatchObject({ kind: "missing" });
  await app.call("setSenderRule", { id: (await report()).waiting.oldest[0].conversationId, noModel: true });
  expect(await report({}, { ...PERSON, kind: "assistant" })).toMatchObject({
    total: { mails: 1 },
    waiting: { oldest: [] },
  });
});
