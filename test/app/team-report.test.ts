import { eq } from "drizzle-orm";
import { expect, onTestFinished, test, vi } from "vitest";
import { settleFlagged } from "#core/conversations/answered-flag.ts";
import { attachBounce } from "#core/conversations/bounces.ts";
import { conversations, messages, undoRecords } from "#core/conversations/schema.ts";
import { approveDraft } from "#core/outbox/decide.ts";
import { draftSettled } from "#core/outbox/jobs.ts";
import { rollUp } from "#features/reports/roll-up.ts";
import { DAY, HOUR, MINUTE } from "#platform/base/time.ts";
import { flowOf, PERSON, startApp, TOKEN } from "../support/app.ts";
import { colleague } from "../support/colleagues.ts";
import { customer } from "../support/customers.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { startModelServer } from "../support/model-server.ts";

const FLOW = flowOf({
  sort: {
    kind: "classify",
    categories: {
      hours: { keywords: ["open"], next: "hours" },
      thanks: { keywords: ["thanks"] },
      refund: { keywords: ["refund"], next: "refund" },
      damage: { keywords: ["broken"], next: "sorry" },
      legal: { keywords: ["lawyer"], next: "ask" },
    },
  },
  hours: { kind: "reply", template: "We are open from 9 to 5.", send: "automatic" },
  refund: { kind: "reply", template: "Your refund is on its way." },
  sorry: { kind: "reply", template: "We will look into it.", send: "automatic", next: "look" },
  look: { kind: "person" },
  ask: { kind: "person" },
});
const OFFICE = { days: [1, 2, 3, 4, 5], from: "09:00", to: "17:00", holidays: "none" };
const ALWAYS = { days: [1, 2, 3, 4, 5, 6, 7], from: "00:00", to: "00:00", holidays: "none" };

/** Midnight, UTC, on a Monday two to three weeks ago. */
const today = Math.floor(Date.now() / DAY) * DAY;
const MONDAY = today - (13 + (new Date(today).getUTCDay() || 7)) * DAY;
const at = (day, hour) => MONDAY + day * DAY + hour * HOUR;

async function startShop(settings, flow = FLOW, env = {}) {
  const app = await startApp({ flow, env: { ...env, SORTROOM_LEARNING: "off" } });
  const set = (more, id = app.mailboxId) => app.call("updateMailbox", { id, settings: { timeZone: "UTC", ...more } });
  await set(settings);
  async function report(input = {}, actor = PERSON) {
    await app.settle();
    await rollUp(app.store, MINUTE);
    return app.call("getTeamReport", input, actor);
  }
  let sent = 0;
  async function ask(number, text, receivedAt = Date.now(), { how, ...more } = {}) {
    const mail = mailFrom({ from: customer(number).from, subject: `Case ${number}`, text, ...more });
    await app.receive(mail, { receivedAt, ...how });
    await app.settle();
    return mail;
  }
  /** From another mail program. */
  async function answer(number, mail, receivedAt, how = {}) {
    const reply = {
      from: OUR_ADDRESS,
      to: customer(number).address,
      inReplyTo: mail?.messageId,
      text: `No. ${++sent}`,
    };
    const source = mailFrom(reply);
    await app.receive(source, { direction: "out", receivedAt, ...how });
    return source;
  }
  const conversationOf = async (number) =>
    (
      await app.store.db
        .select()
        .from(conversations)
        .where(eq(conversations.address, customer(number).address))
    )[0];
  async function send(draft, { kind, id, name }) {
    await approveDraft(app.store, draft, { kind, id, name }, 0);
    await app.settle();
  }
  return { app, set, report, ask, answer, conversationOf, send };
}

test("times count business hours, and each conversation falls in exactly one heap", async () => {
  const { app, set, report, ask, answer, conversationOf } = await startShop({
    businessHours: OFFICE,
    replyTargets: [{ hours: 2 }],
  });
  // 30 minutes.
  await answer(0, await ask(0, "My lawyer asks", at(0, 10)), at(0, 10.5));
  // Friday 16:00 to Monday 10:00 is 2 hours, just in time. The second answer, on Monday at 15:00, makes 7.
  const weekend = await answer(1, await ask(1, "My lawyer asks", at(4, 16)), at(7, 10));
  await answer(1, await ask(1, "My lawyer again", at(7, 11), { inReplyTo: weekend.messageId }), at(7, 15));
  // Monday 15:00 to Tuesday 12:00 is 5 hours. Thanks two days later add nothing.
  const late = await answer(2, await ask(2, "My lawyer asks", at(0, 15)), at(1, 12));
  await ask(2, "Many thanks", at(3, 12), { inReplyTo: late.messageId });
  // Asked and answered on Saturday.
  await answer(3, await ask(3, "My lawyer asks", at(5, 10)), at(5, 14));
  await ask(4, "My lawyer still waits", at(1, 10));
  await ask(5, "My lawyer needs nothing", at(1, 10));
  await ask(6, "I am away", at(1, 10), { headers: { "Auto-Submitted": "auto-replied" } });
  const ours = await answer(7, undefined, at(1, 9));
  await answer(7, await ask(7, "Your parcel is found", at(1, 10), { inReplyTo: ours.messageId }), at(1, 16));
  expect(await report()).toMatchObject({ unanswered: 2, targets: { overdue: 2 } });

  await app.call("closeConversation", { id: (await conversationOf(5)).id });
  const figures = {
    ...{ conversations: 6, unanswered: 1, noReply: 1, before: null },
    firstReply: { count: 4, median: 30, p90: 300, withinHour: 2 },
    resolution: { count: 4, median: 30, p90: 420 },
    targets: { set: true, met: 3, late: 1, overdue: 1 },
  };
  expect(await report()).toMatchObject(figures);
  expect((await report({ days: 2 })).conversations).toBe(0);

  const { id } = await conversationOf(1);
  await app.call("reopenConversation", { id });
  expect(await report()).toMatchObject({ firstReply: figures.firstReply, resolution: { count: 3, p90: 300 } });
  await app.call("undoDecision", { id });
  expect(await report()).toMatchObject(figures);

  // Around the clock: 30 minutes, 4 hours, 21 hours and 66 hours, kept to two digits.
  await set({ businessHours: ALWAYS });
  expect((await report()).firstReply).toEqual({ count: 4, median: 240, p90: 4000, withinHour: 1 });

  await app.call("eraseCorrespondent", { address: customer(1).address });
  expect(await report()).toMatchObject({ conversations: 6, firstReply: { count: 4, p90: 4000 } });
  expect(await conversationOf(1)).toBeUndefined();
});

test("an acknowledgement and a bounce are no reply, and the server's flag is one", async () => {
  const { app, report, ask, answer } = await startShop({ businessHours: ALWAYS, replyTargets: [{ hours: 2 }] });
  const hoursAgo = (hours) => Date.now() - hours * HOUR;
  await ask(0, "Are you open?", hoursAgo(0.5));
  const broken = await ask(1, "It came broken", hoursAgo(3));
  await ask(2, "Are you open today?", hoursAgo(3));
  const { messageId } = app.sentMail().find(({ to }) => to === customer(2).address);
  await attachBounce(app.store, app.mailboxId, { messageId, recipient: null, reason: "No such user" });
  expect(await report()).toMatchObject({
    ...{ conversations: 3, unanswered: 2, firstReply: { count: 1, median: 30 } },
    targets: { met: 1, late: 0, overdue: 2 },
    load: [
      { who: "automatic", approved: 3 },
      { who: "nobody", open: 2 },
    ],
  });

  await answer(1, broken, Date.now());
  await ask(3, "My lawyer asks", hoursAgo(1.5));
  const flagged = await app.store.db
    .select()
    .from(messages)
    .where(eq(messages.address, customer(3).address));
  await settleFlagged(app.store, app.mailboxId, flagged);
  expect(await report()).toMatchObject({
    firstReply: { count: 3, median: 90, p90: 180 },
    targets: { met: 2, late: 1, overdue: 1 },
  });
});

test("a target is missed when its time passes, though nothing else happens", async () => {
  const { app, report, ask, conversationOf } = await startShop({ businessHours: ALWAYS, replyTargets: [{ hours: 2 }] });
  await ask(0, "My lawyer asks");
  expect((await report()).targets).toMatchObject({ met: 0, late: 0, overdue: 0 });
  const { firstDueAt } = await conversationOf(0);
  await app.stop();
  vi.useFakeTimers({ toFake: ["Date"], now: firstDueAt + MINUTE, shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  await app.start();
  expect((await report()).targets.overdue).toBe(1);
});

test("load goes to whoever sent the mail, and each reason for handing over names its step", async () => {
  const { app, report, ask, conversationOf, send } = await startShop({ businessHours: ALWAYS });
  const [bara, cyril] = [await colleague(app, "Bara"), await colleague(app, "Cyril")];
  const texts = ["A refund", "A refund", "A refund", "My lawyer", "My lawyer", "My lawyer", "It is broken", "Hm?"];
  for (const [number, text] of texts.entries()) await ask(number, text);
  await ask(8, "Hm, and?");
  const drafts = await app.pendingDrafts();
  await send(drafts[0], bara);
  await send(drafts[1], TOKEN);
  await report();
  await app.call("rejectDraft", drafts[2], bara);
  // Mail that has been counted is counted again when the time to undo is up.
  await app.store.db.delete(undoRecords);
  await draftSettled.enqueue(app.store, { draftId: drafts[2].id });
  const { id } = await conversationOf(3);
  await send(await app.call("writeReply", { id, text: "Here is our answer." }, bara), bara);
  const carrier = { mailboxId: app.mailboxId, to: "depot@carrier.example", subject: "Parcel", text: "Where is it?" };
  await send((await app.call("startConversation", carrier, cyril)).draft, cyril);
  const other = await conversationOf(4);
  await send(await app.call("forwardMail", { id: other.id, to: "law@firm.example", text: "See." }, cyril), cyril);
  await app.call("assignConversation", { id: other.id, assigneeId: cyril.id });

  const { load, handOvers, ...rest } = await report();
  expect(rest).toMatchObject({ conversations: 9, unanswered: 6, firstReply: { count: 3 } });
  expect(
    load.map(({ name, who, written, approved, other, open }) => [name ?? who, written, approved, other, open]),
  ).toEqual([
    ["Cyril", 0, 0, 2, 1],
    ["Bara", 1, 1, 0, 0],
    ["automatic", 0, 1, 0, 0],
    ["token", 0, 1, 0, 0],
    ["nobody", 0, 0, 0, 5],
  ]);
  expect(handOvers).toMatchObject({ mails: 7, of: 9 });
  expect(
    handOvers.reasons.map(({ cause, category, step, mails, flow }) => [cause, category, step, mails, flow.id]),
  ).toEqual([
    ["for-people", "legal", "ask", 3, app.flowId],
    ["no-branch", null, "sort", 2, app.flowId],
    ["acknowledged", "damage", "sorry", 1, app.flowId],
    ["rejected", "refund", "refund", 1, app.flowId],
  ]);
});

test("a missing value is put down to the step that lacked it, once for a mail with two requests", async () => {
  const flow = flowOf({
    sort: {
      kind: "classify",
      categories: { refund: { keywords: ["refund"], next: "refund" }, parcel: { keywords: ["parcel"], next: "find" } },
    },
    refund: { kind: "reply", template: "Your refund is on its way." },
    find: { kind: "extract", fields: { order: { pattern: "\\d{5}" } }, next: "tell" },
    tell: { kind: "reply", template: "Order {{ order }} has left." },
  });
  const model = await startModelServer(({ schema }) => ({
    json: schema.properties.category ? { category: "refund", also: ["parcel"] } : { order: null },
  }));
  onTestFinished(model.stop);
  const { report, ask } = await startShop({}, flow, model.env);
  await ask(0, "Where is my parcel?");
  await ask(1, "I want a refund for the kettle. And where is my parcel?");
  await ask(2, "Where is parcel 12345?");
  expect((await report()).handOvers).toMatchObject({
    ...{ mails: 2, of: 3 },
    reasons: [{ cause: "lacks-data", category: "parcel", step: "find", mails: 2 }],
  });
});

test("imported history is the before, each mailbox counts in its own hours, and people see only theirs", async () => {
  const { app, set, report, ask, answer } = await startShop({ businessHours: OFFICE });
  const history = { history: true };
  const old = (number, when, more) => ask(number, "An old question", when, { how: history, ...more });
  // 8 hours, and 16 to the last reply. Then 1 hour.
  const reply = await answer(0, await old(0, at(-70, 10)), at(-69, 10), history);
  await answer(0, await old(0, at(-69, 12), { inReplyTo: reply.messageId }), at(-68, 10), history);
  await answer(1, await old(1, at(-63, 10)), at(-63, 11), history);
  await old(2, at(-56, 10));
  await old(3, at(-80, 10), { headers: { "Auto-Submitted": "auto-generated" } });
  const ours = await answer(4, undefined, at(-90, 9), history);
  await old(4, at(-90, 10), { inReplyTo: ours.messageId });

  // 12:00 to 16:00 UTC is 4 hours here, and 1 in a mailbox that is 4 hours ahead.
  const mailboxId = await app.addMailbox("dubai@shop.example");
  await set({ businessHours: OFFICE, timeZone: "Asia/Dubai" }, mailboxId);
  await answer(5, await ask(5, "My lawyer", at(0, 12)), at(0, 16));
  await answer(6, await ask(6, "My lawyer", at(0, 12), { how: { mailboxId } }), at(0, 16), { mailboxId });
  await app.call("addSampleMailbox", { language: "en" });

  const day = (time) => new Date(time).toISOString().slice(0, 10);
  expect(await report()).toMatchObject({
    conversations: 2,
    firstReply: { count: 2, median: 60, p90: 240 },
    load: [{ who: "elsewhere", written: 2 }],
    before: {
      ...{ from: day(at(-70, 0)), to: day(at(-56, 0)), mailboxesWithout: 1, conversations: 3, noReply: 1 },
      firstReply: { count: 2, median: 60, p90: 480, withinHour: 1 },
      resolution: { count: 2, median: 60, p90: 960 },
    },
  });
  const kept = await colleague(app, "Dana", { mailboxIds: [mailboxId] });
  expect(await report({}, kept)).toMatchObject({ conversations: 1, firstReply: { p90: 60 }, before: null });
  await expect(report({ mailboxId: app.mailboxId }, kept)).rejects.toMatchObject({ kind: "missing" });
});
