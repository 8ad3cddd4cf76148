import { expect, test } from "vitest";
import { conversations } from "#core/conversations/schema.ts";
import { addDays } from "#engine/calendar/days.ts";
import { exportCorrespondent } from "#features/privacy/erasure/export.ts";
import { dataPolicy } from "#features/privacy/policy.ts";
import { applyRetention } from "#features/privacy/retention.ts";
import { bringBackDue } from "#features/promises/bring-back.ts";
import { promises } from "#features/promises/schema.ts";
import { DAY } from "#platform/base/time.ts";
import { flowOf, startApp } from "../support/app.ts";

const words = "within 10 days";
const template = `Sorry about that. We will refund you ${words}.`;

async function promised(send = undefined) {
  const app = await startApp({ flow: flowOf({ answer: { kind: "reply", template, send } }) });
  await app.receive({ text: "It came in pieces." });
  await app.settle();
  const [{ id, drafts }] = await app.conversations();
  return Object.assign(app, {
    id,
    draft: drafts[0],
    set: (change = {}) => app.call("setPromise", { id: drafts[0].id, words, ...change }),
    list: async (status = "open") => (await app.call("listPromises", { status })).items,
    async after(days) {
      await bringBackDue(app.store, Date.now() + days * DAY);
      const { place, handOver } = await app.call("getConversation", { id });
      return [place, handOver?.code];
    },
  });
}

const DONE = ["done", undefined];
const BACK = ["person", "promise-due"];

test("a promise outlasts closing and a restart, comes back once on its day, and can be moved and kept", async () => {
  const app = await promised();
  const { items } = await app.call("listConversationPromises", { id: app.id });
  expect(items).toMatchObject([{ status: "offered", words, daysLeft: 10, quote: `We will refund you ${words}.` }]);
  const { day } = await app.set();
  expect(await app.list()).toEqual([]);
  await app.approve(app.draft);
  await app.settle();
  await app.call("closeConversation", { id: app.id });
  await app.restart();
  expect(await app.list()).toMatchObject([{ day, conversationId: app.id, address: "dana@example.com" }]);
  expect([await app.after(1), await app.after(11)]).toEqual([DONE, BACK]);

  await app.set({ day: addDays(day, 20) });
  expect([await app.after(11), await app.after(31)]).toEqual([DONE, BACK]);
  await app.call("closeConversation", { id: app.id });
  expect([await app.after(32), (await app.list()).length]).toEqual([DONE, 1]);
  await app.set({ status: "kept" });
  expect([await app.list(), (await app.list("kept")).length, app.sentMail().length]).toEqual([[], 1, 1]);
  await expect(app.set({ day: "2020-01-01" })).rejects.toMatchObject({ problem: { code: "promise-day" } });
  await expect(app.set({ words: "Sorry" })).rejects.toMatchObject({ problem: { code: "promise-gone" } });
});

test("a promise that was edited out before sending is none", async () => {
  const app = await promised();
  await app.set();
  await app.approve(await app.call("editDraft", { id: app.draft.id, revision: 1, text: "We have refunded you." }));
  await app.settle();
  expect([await app.list(), await app.list("offered"), await app.after(11)]).toEqual([[], [], DONE]);
});

test("an automatic reply's date is only offered, and a declined one is not offered again", async () => {
  const app = await promised("automatic");
  expect([await app.list("offered"), await app.after(11)]).toMatchObject([[{ words, sent: true }], DONE]);
  await app.set({ status: "declined" });
  expect([await app.list("offered"), await app.after(11)]).toEqual([[], DONE]);
});

test.each(["erasure", "retention"])("export and %s reach a promise", async (how) => {
  const app = await promised("automatic");
  await app.set();
  expect((await exportCorrespondent(app.store, "dana@example.com")).promises).toMatchObject([{ words }]);
  if (how === "erasure") await app.call("eraseCorrespondent", { address: "dana@example.com" });
  else {
    await dataPolicy.set(app.store, { ...(await dataPolicy.get(app.store)), keepMailDays: 30 });
    await app.store.db.update(conversations).set({ lastMessageAt: Date.now() - 40 * DAY });
    await applyRetention(app.store);
    expect(await app.list()).toHaveLength(1);
    await app.set({ status: "kept" });
    await applyRetention(app.store);
  }
  expect(await app.store.db.select().from(promises)).toEqual([]);
});
