import { expect, test } from "vitest";
import { rollUp } from "#features/reports/roll-up.ts";
import { shapes } from "#platform/db/shapes.ts";
import { flowOf, PERSON, startApp } from "../support/app.ts";

const DRAFTING = flowOf({ answer: { kind: "reply", template: "Hello." } });
const refusal = (code) => ({ problem: { code } });
const PETR = "Petr <petr@example.cz>";

async function inbox(flow = DRAFTING) {
  const app = await startApp({ flow });
  const read = (id) => app.call("getConversation", { id });
  return {
    app,
    read,
    /** Gives the mail's conversation, with the header by which to answer the mail. */
    async write(text, more = {}) {
      const { messageId } = await app.receive({ subject: text, text, ...more });
      await app.settle();
      const all = await app.conversations();
      return { ...all.find(({ messages }) => messages.some((mail) => mail.newText.trim() === text)), messageId };
    },
    async send(id) {
      const { drafts } = await read(id);
      const draft = drafts.find(({ status }) => status === "pending");
      await app.approve(draft ?? (await app.call("writeReply", { id, text: "To all of it." })));
      await app.settle();
    },
    async totals() {
      await rollUp(app.store, Infinity);
      return (await app.call("getInsights")).total;
    },
  };
}

const textsIn = ({ messages }) => messages.map(({ newText }) => newText.trim());
const standing = async (app) => (await app.conversations()).map((one) => ({ ...one, run: one.run?.status }));

test("two open conversations become one that a single reply settles, and later mail to either joins it", async () => {
  const { app, read, write, send } = await inbox();
  const [lamp, chair] = [await write("lamp"), await write("chair")];
  await app.call("tagConversation", { id: lamp.id, add: ["damage"], priority: "high" });
  await app.call("addNote", { id: lamp.id, text: "Ring her" });
  await app.call("mergeConversations", { id: chair.id, otherId: lamp.id });

  const merged = await read(chair.id);
  expect(textsIn(merged)).toEqual(["lamp", "chair"]);
  expect(merged).toMatchObject({
    place: "person",
    handOver: { code: "merged" },
    unanswered: [lamp.latestMessageId, chair.latestMessageId],
    drafts: [{ status: "stale" }, { status: "stale" }],
    notes: [{ text: "Ring her" }],
    tags: ["damage"],
    priority: "high",
    owedSince: lamp.owedSince,
  });
  expect(await app.conversations(undefined, "lamp")).toMatchObject([{ id: chair.id }]);
  for (const { name } of shapes().filter(({ columns }) => columns.some((one) => one.name === "conversation_id")))
    expect(await app.store.driver.execute(`select 1 from ${name} where conversation_id = '${lamp.id}'`)).toEqual([]);
  await expect(app.approve(lamp.drafts[0])).rejects.toMatchObject({ kind: "conflict" });

  await send(chair.id);
  expect([(await read(chair.id)).place, app.sentMail().length]).toEqual(["done", 1]);
  expect((await write("and the bulb", { inReplyTo: lamp.messageId })).id).toBe(chair.id);
});

test("a redo after a merge reads both mails from the start, and sends nothing by itself", async () => {
  const { app, read, write } = await inbox(
    flowOf({
      sort: { kind: "classify", categories: { lamp: { keywords: ["lamp"], next: "answer" } }, otherwise: "ask" },
      answer: { kind: "reply", template: "About the lamp.", send: "automatic" },
      ask: { kind: "person" },
    }),
  );
  await app.call("setSendingPaused", { paused: true });
  const lamp = await write("lamp");
  await app.call("closeConversation", { id: lamp.id });
  await app.call("reopenConversation", { id: lamp.id });
  const other = await write("please");
  await app.call("mergeConversations", { id: other.id, otherId: lamp.id });
  await app.call("redoRun", { id: other.runId });
  await app.settle();
  expect((await read(other.id)).drafts.at(-1)).toMatchObject({ text: "About the lamp.", status: "pending" });
});

test("a draft stands when only its conversation was open, and reports count each mail once", async () => {
  const { app, read, write, send, totals } = await inbox();
  const old = await write("lamp");
  await send(old.id);
  const fresh = await write("chair");
  expect(await totals()).toMatchObject({ rungs: { rule: 2 }, sent: 1 });
  await app.call("mergeConversations", { id: old.id, otherId: fresh.id });
  expect(await read(old.id)).toMatchObject({ place: "approval", runId: fresh.runId, openedAt: old.openedAt });
  await send(old.id);
  expect([(await read(old.id)).place, app.sentMail().length]).toEqual(["done", 2]);
  expect(await totals()).toMatchObject({ rungs: { rule: 2 }, sent: 2 });
});

test("a reminder does not go by itself once a later mail of theirs is merged in", async () => {
  const { app, read, write } = await inbox(
    flowOf({
      pause: { kind: "wait", amount: 2, unit: "days", next: "remind" },
      remind: { kind: "reply", template: "Well?" },
    }),
  );
  const [first, second] = [await write("lamp"), await write("chair")];
  await app.call("closeConversation", { id: second.id });
  await app.call("mergeConversations", { id: first.id, otherId: second.id });
  expect(await read(first.id)).toMatchObject({ place: "person", run: { status: "superseded" } });
  await app.call("undoDecision", { id: first.id });
  expect(await read(first.id)).toMatchObject({ place: "waiting", run: { status: "waiting" } });
});

test("two addresses are never merged, and a link shows them only to people", async () => {
  const { app, read, write, send } = await inbox();
  const [dana, petr] = [await write("lamp"), await write("Petr's secret", { from: PETR })];
  const pair = { id: dana.id, otherId: petr.id };
  for (const otherId of [petr.id, dana.id])
    await expect(app.call("mergeConversations", { ...pair, otherId })).rejects.toMatchObject(refusal("cannot-merge"));
  await app.call("linkConversations", pair);
  expect((await read(dana.id)).linked).toMatchObject([{ id: petr.id }]);
  const forModel = await app.call("getConversation", { id: dana.id }, { ...PERSON, kind: "assistant" });
  expect(JSON.stringify(forModel)).not.toMatch(/petr/i);
  await send(dana.id);
  expect(JSON.stringify(app.sentMail())).not.toMatch(/petr/i);
  expect((await read(petr.id)).place).toBe("approval");
  await app.call("linkConversations", { id: petr.id, otherId: dana.id, linked: false });
  expect((await read(dana.id)).linked).toEqual([]);
});

test("nothing is merged while a reply is about to leave, or while an address can still be changed", async () => {
  const { app, write } = await inbox();
  const [lamp, chair] = [await write("lamp"), await write("chair")];
  const mergeWith = (otherId) => app.call("mergeConversations", { id: lamp.id, otherId });
  await app.call("setSendingPaused", { paused: true });
  await app.approve(chair.drafts[0]);
  await expect(mergeWith(chair.id)).rejects.toMatchObject(refusal("conversation-busy"));
  const begun = await app.call("startConversation", {
    mailboxId: app.mailboxId,
    to: lamp.address,
    subject: "Hi",
    text: "Hi",
  });
  await expect(mergeWith(begun.id)).rejects.toMatchObject(refusal("nothing-to-merge"));
});

test("a mail that is split off takes its draft, and answers find the part that they refer to", async () => {
  const { app, read, write, send, totals } = await inbox();
  const lamp = await write("lamp");
  await send(lamp.id);
  const chair = await write("chair", { inReplyTo: lamp.messageId });
  const draft = await app.call("writeReply", { id: chair.id, text: "The chair is on its way." });
  await totals();
  const born = await app.call("splitConversation", { id: lamp.id, messageIds: [chair.latestMessageId] });
  expect(await read(born.id)).toMatchObject({
    subject: "chair",
    place: "approval",
    drafts: [{ id: draft.id, status: "pending" }],
    firstReplyAt: null,
    openedAt: chair.owedSince,
  });
  expect(await read(lamp.id)).toMatchObject({ place: "done", owedSince: null, messages: { length: 2 } });
  expect(await totals()).toMatchObject({ sent: 1 });
  await send(born.id);
  const both = { References: `${lamp.messageId} ${chair.messageId}` };
  expect((await write("which colour", { inReplyTo: chair.messageId, headers: both })).id).toBe(born.id);
  expect((await write("which bulb", { inReplyTo: lamp.messageId })).id).toBe(lamp.id);
});

test("an answered mail takes our reply along, and one of their mails must stay", async () => {
  const { app, read, write, send } = await inbox();
  const lamp = await write("lamp");
  await send(lamp.id);
  const chair = await write("chair", { inReplyTo: lamp.messageId });
  const petr = await write("mine", { from: PETR });
  const splitOff = (...mails) =>
    app.call("splitConversation", { id: lamp.id, messageIds: mails.map((one) => one.latestMessageId) });
  await expect(splitOff(lamp, chair)).rejects.toMatchObject(refusal("nothing-left"));
  await expect(splitOff(petr)).rejects.toMatchObject(refusal("not-found"));
  const born = await read((await splitOff(lamp)).id);
  expect(born).toMatchObject({ place: "done", messages: [{ direction: "in" }, { direction: "out" }] });
  expect(await read(lamp.id)).toMatchObject({ place: "person", handOver: chair.handOver, drafts: [] });
});

test("splitting unanswered mail leaves both parts in view, and undo restores a split and a merge exactly", async () => {
  const { app, read, write } = await inbox();
  const lamp = await write("lamp");
  const chair = await write("chair", { inReplyTo: lamp.messageId });
  const table = await write("table");
  await app.call("addNote", { id: table.id, text: "Ring her" });
  await app.call("linkConversations", { id: table.id, otherId: (await write("mine", { from: PETR })).id });
  const before = await standing(app);

  const born = await app.call("splitConversation", { id: lamp.id, messageIds: [chair.latestMessageId] });
  for (const [id, { latestMessageId }] of [
    [lamp.id, lamp],
    [born.id, chair],
  ])
    expect(await read(id)).toMatchObject({
      place: "person",
      handOver: { code: "split" },
      unanswered: [latestMessageId],
    });
  expect(await app.pendingDrafts()).toHaveLength(2);
  expect((await app.call("undoDecision", { id: born.id })).id).toBe(lamp.id);
  expect(await standing(app)).toEqual(before);

  await app.call("mergeConversations", { id: lamp.id, otherId: table.id });
  expect((await read(lamp.id)).linked).toHaveLength(1);
  await app.call("undoDecision", { id: lamp.id });
  expect(await standing(app)).toEqual(before);

  await app.call("mergeConversations", { id: lamp.id, otherId: table.id });
  await write("one more", { inReplyTo: table.messageId });
  await expect(app.call("undoDecision", { id: lamp.id })).rejects.toMatchObject(refusal("nothing-to-undo"));
});

test("erasure leaves nothing of a merge, not even what its undo kept", async () => {
  const { app, write } = await inbox();
  const [lamp, chair] = [await write("lamp"), await write("chair")];
  await app.call("mergeConversations", { id: chair.id, otherId: lamp.id });
  await app.call("eraseCorrespondent", { address: lamp.address });
  for (const table of ["conversations", "messages", "drafts", "runs", "undo_records"])
    expect(await app.store.driver.execute(`select 1 from ${table}`)).toEqual([]);
});

test("a carrier's answer from another address shows people what we asked, and programs nothing of it", async () => {
  const { app, read, write, send } = await inbox();
  const customer = await write("lamp");
  const question = { to: "claims@carrier.example", subject: "Parcel 7", text: "Where is it?", about: customer.id };
  const asked = await app.call("startConversation", { mailboxId: app.mailboxId, ...question });
  await send(asked.id);
  const answer = await write("Lost", { from: "jan@carrier.example", inReplyTo: app.sentMail()[0].messageId });
  expect((await read(answer.id)).linked).toMatchObject([
    { id: customer.id, direct: true },
    { id: asked.id, direct: false, messages: [{ direction: "out" }] },
  ]);
  expect((await app.call("getConversation", { id: answer.id }, { ...PERSON, kind: "token" })).linked).toEqual([]);
});
