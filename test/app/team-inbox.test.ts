import { expect, onTestFinished, test, vi } from "vitest";
import { indexMessages } from "#core/conversations/message-search.ts";
import { DAY } from "#platform/base/time.ts";
import { perform } from "#server/operations/perform.ts";
import { flowOf, PERSON, startApp, TOKEN } from "../support/app.ts";
import { colleague } from "../support/colleagues.ts";

const FLOW = flowOf({
  sort: {
    kind: "classify",
    categories: { refund: { keywords: ["refund"], next: "refund" }, hours: { keywords: ["open"], next: "hours" } },
  },
  refund: { kind: "reply", template: "Hello {{ sender.name }}, your refund is on its way." },
  hours: { kind: "reply", template: "From 9 to 5." },
});

const ASSISTANT = { ...PERSON, kind: "assistant", id: "assistant", name: "Assistant" };
const from = (name, text = "A refund, please.", more = {}) => ({
  from: `${name} <${name.toLowerCase()}@example.com>`,
  text,
  ...more,
});
const problem = (code) => ({ problem: { code } });
const names = async (app, filters, actor = PERSON) =>
  (await app.call("listConversations", filters, actor)).items.map(({ name }) => name).sort();

async function inboxWith(...mails) {
  const app = await startApp({ flow: FLOW });
  const sources = [];
  for (const mail of mails) sources.push(await app.receive(mail));
  await app.settle();
  return { app, sources, threads: (await app.conversations()).reverse() };
}

function advanceClock(ms) {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + ms, shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
}

test("snoozed mail leaves the inbox, and comes back at its time or when they write again", async () => {
  const { app, sources, threads } = await inboxWith(from("Dana"), from("Emil"));
  for (const { id } of threads) await app.call("snoozeConversation", { id, until: Date.now() + DAY });
  expect((await app.call("getStatus")).counts).toMatchObject({ approval: 0, snoozed: 2 });

  await app.receive(from("Emil", "Is my refund coming?", { inReplyTo: sources[1].messageId }));
  expect(await names(app, { place: "approval" })).toEqual(["Emil"]);
  expect(await names(app, { place: "snoozed" })).toEqual(["Dana"]);
  await expect(app.call("snoozeConversation", { id: threads[1].id, until: 5 })).rejects.toMatchObject(
    problem("cannot-snooze"),
  );

  advanceClock(DAY + 1000);
  expect(await names(app, { place: "approval" })).toEqual(["Dana", "Emil"]);
});

test("a send that fails shows among the problems even though its conversation was snoozed", async () => {
  const { app, threads } = await inboxWith(from("Dana"));
  app.smtp.refused.push("dana@example.com");
  await app.call("snoozeConversation", { id: threads[0].id, until: Date.now() + DAY });
  await app.approve(threads[0].drafts[0]);
  await app.settle();
  expect((await app.call("getStatus")).counts).toMatchObject({ problem: 1, snoozed: 0 });
});

test("mail is assigned only to somebody who can decide it, and lists narrow by filters and words", async () => {
  const { app, threads } = await inboxWith(
    from("Dana"),
    from("Emil", "When are you open? Příští týden."),
    from("Olga", "Hello"),
  );
  const { id } = threads[0];
  await colleague(app, "Petr");
  await colleague(app, "Vera", { role: "viewer" });
  await colleague(app, "Ota", { mailboxIds: ["another"] });
  for (const assigneeId of ["vera", "ota", "nobody"]) {
    await expect(app.call("assignConversation", { id, assigneeId })).rejects.toMatchObject(
      problem("assignee-cannot-decide"),
    );
  }
  await app.call("assignConversation", { id, assigneeId: "petr" });

  expect(await names(app, { assignee: "petr" })).toEqual(["Dana"]);
  expect(await names(app, { assignee: "nobody", place: "approval" })).toEqual(["Emil"]);
  expect(await names(app, { category: "hours" })).toEqual(["Emil"]);
  expect(await names(app, { rung: "person" })).toEqual(["Olga"]);
  expect(await names(app, { address: "Dana@Example.com" })).toEqual(["Dana"]);
  expect(await names(app, { q: "pristi tyd", days: 1 })).toEqual(["Emil"]);
  expect(await names(app, { q: "pristi", category: "refund" })).toEqual([]);
});

test("notes and presence stay among the colleagues of that mailbox", async () => {
  const { app, threads } = await inboxWith(from("Dana"));
  const { id, drafts } = threads[0];
  const [petr, outsider] = [await colleague(app, "Petr"), await colleague(app, "Ota", { mailboxIds: ["another"] })];
  const note = await app.call("addNote", { id, text: "She returns everything." }, petr);
  await app.call("reportPresence", { tab: "one", conversationId: id }, petr);

  expect((await app.call("getConversation", { id })).notes).toMatchObject([{ author: { name: "Petr" } }]);
  expect((await app.call("getConversation", { id }, ASSISTANT)).notes).toEqual([]);
  expect(await app.call("listPresent", { id })).toEqual([{ id: "petr", name: "Petr" }]);
  expect(await app.call("listPresent", { id }, petr)).toEqual([]);
  await expect(app.call("deleteNote", { id: note.id })).rejects.toMatchObject(problem("not-found"));
  for (const name of ["addNote", "listPresent", "snoozeConversation", "assignConversation", "setSenderRule"]) {
    const input = { id, text: "Hello", until: null, assigneeId: null, blocked: true };
    await expect(app.call(name, input, outsider)).rejects.toMatchObject(problem("not-found"));
  }

  await app.approve(drafts[0]);
  await app.settle();
  expect(String(app.sentMail()[0].source)).not.toContain("returns everything");
  advanceClock(60_000);
  expect(await app.call("listPresent", { id })).toEqual([]);
});

test("a blocked sender gets no draft, and one kept from models is hidden from assistants", async () => {
  const { app, threads } = await inboxWith(from("Dana"), from("Emil"));
  const { id } = threads[0];
  await app.call("setSenderRule", { id, noModel: true });
  expect(await app.call("setSenderRule", { id, blocked: true })).toMatchObject({ blocked: true, noModel: true });
  await app.receive(from("Dana", "Another refund!", { subject: "Again" }));

  expect(await names(app, { place: "automated" })).toEqual(["Dana", "Dana"]);
  expect(await app.pendingDrafts()).toMatchObject([{ to: "emil@example.com" }]);
  expect(await names(app, {}, ASSISTANT)).toEqual(["Emil"]);
  expect((await app.call("listMessages", {}, ASSISTANT)).items).toMatchObject([{ from: "emil@example.com" }]);
  expect((await app.call("listDrafts", {}, ASSISTANT)).items).toMatchObject([{ to: "emil@example.com" }]);
  await expect(app.call("getConversation", { id }, ASSISTANT)).rejects.toMatchObject(problem("sender-no-model"));
});

test("blocked senders are listed for those who know them, and a block is lifted by address", async () => {
  const { app, threads } = await inboxWith(from("Dana"), from("Emil"));
  await app.call("setSenderRule", { id: threads[0].id, blocked: true, noModel: true });
  const dana = { address: "dana@example.com", blocked: true, noModel: true };
  const outsider = await colleague(app, "Ota", { mailboxIds: ["another"] });
  const insider = await colleague(app, "Petr", { mailboxIds: [threads[0].mailboxId] });
  expect((await app.call("listSenderRules", {}, insider)).items).toEqual([{ ...dana, erased: false }]);
  expect((await app.call("listSenderRules", {}, outsider)).items).toEqual([]);
  const unblock = { address: "Dana@example.com", blocked: false };
  await expect(app.call("changeSenderRule", unblock, outsider)).rejects.toMatchObject(problem("not-found"));

  expect(await app.call("changeSenderRule", unblock, insider)).toEqual({ ...dana, blocked: false });
  await app.receive(from("Dana", "Another refund!", { subject: "Again" }));
  expect(await app.pendingDrafts()).toContainEqual(expect.objectContaining({ subject: "Re: Again" }));
  await app.call("changeSenderRule", { address: dana.address, blocked: false, noModel: false });
  expect((await app.call("listSenderRules")).items).toEqual([]);
});

test("the filters offer the categories of the mailboxes that one may see", async () => {
  const { app } = await inboxWith(from("Dana"));
  expect(await app.call("listCategories")).toEqual(["refund", "hours"]);
  expect(await app.call("listCategories", {}, await colleague(app, "Ota", { mailboxIds: ["another"] }))).toEqual([]);
});

test("a batch holds only untouched drafts of one template, and skips one that changed after it was shown", async () => {
  const { app, threads } = await inboxWith(from("Dana"), from("Emil"), from("Olga"), from("Hugo", "Are you open?"));
  const [dana, emil, olga] = threads.map(({ drafts: [{ id, revision }] }) => ({ id, revision }));
  await app.call("editDraft", { ...olga, text: "No refund this time." });
  const like = () => app.call("listLikeDrafts", { id: dana.id });
  expect(await like()).toMatchObject([dana, emil]);
  await app.call("tagConversation", { id: threads[1].id, priority: "high" });
  const shown = await like();
  expect(shown.map(({ name, question }) => [name, question.trim()])).toEqual([
    ["Emil", "A refund, please."],
    ["Dana", "A refund, please."],
  ]);

  await app.call("editDraft", { ...emil, text: "Half of it." });
  const outcome = await app.call("approveDrafts", { drafts: shown }, TOKEN);
  await app.settle();
  expect(outcome).toMatchObject({ approved: [dana], refused: [problem("draft-changed")] });
  expect(app.sentMail()).toMatchObject([{ to: "dana@example.com" }]);
});

test("a reply to all carries its file to everybody but us, and bad recipients or files are refused", async () => {
  const { app, threads } = await inboxWith(
    from("Dana", "A refund", { headers: { Cc: "Tom <Tom@example.com>, dana@example.com" } }),
  );
  const [{ others, drafts }] = threads;
  const { id, revision } = drafts[0];
  const upload = (name, bytes) =>
    perform("uploadAttachment", { name, type: "" }, { store: app.store, actor: PERSON, upload: [bytes] });
  const file = await upload("účtenka.txt", Buffer.from("Paid"));
  const large = await upload("large.bin", Buffer.alloc(18e6));

  await expect(upload("huge.bin", Buffer.alloc(18e6 + 1))).rejects.toMatchObject(problem("attachments-too-large"));
  await expect(app.call("editDraft", { id, revision, attachments: [file.id, large.id] })).rejects.toMatchObject(
    problem("attachments-too-large"),
  );
  await expect(app.call("editDraft", { id, revision, cc: ["tom"] })).rejects.toMatchObject(problem("invalid-address"));
  await expect(app.call("getDraftAttachment", { id, fileId: file.id })).rejects.toMatchObject(problem("not-found"));

  await app.approve(await app.call("editDraft", { id, revision, cc: others, attachments: [file.id] }));
  await app.settle();
  expect(app.sentMail()).toMatchObject([
    { recipients: ["dana@example.com", "tom@example.com"], attachments: [{ filename: "účtenka.txt" }] },
  ]);
});

test("an assistant's changes are shown against the last text that a person or the flow wrote", async () => {
  const { app, threads } = await inboxWith(from("Dana"));
  const { id, revision, text } = threads[0].drafts[0];
  await app.call("editDraft", { id, revision, text: "Pay into this account." }, TOKEN);
  await app.call("editDraft", { id, revision: revision + 1, text: "Pay into this account, please." }, TOKEN);
  expect((await app.conversations())[0].drafts[0].previous).toMatchObject({ revision, text });
});

test("a long thread gives its latest mails, and the rest when asked", async () => {
  const { app, sources, threads } = await inboxWith(from("Dana"));
  await app.receive(
    Array.from({ length: 24 }, (_, n) => from("Dana", `Reminder ${n}`, { inReplyTo: sources[0].messageId })),
  );
  const latest = await app.call("getConversation", { id: threads[0].id });
  expect([latest.earlierMessages, latest.messages.at(-1).text.trim()]).toEqual([5, "Reminder 23"]);
  expect((await app.call("getConversation", { id: threads[0].id, mails: 100 })).messages).toHaveLength(25);
});

test("a word that thousands of mails share finds the same newest ones as a rare word would", async () => {
  const { app } = await inboxWith();
  const old = { history: true, receivedAt: Date.now() - DAY };
  await app.receive(
    Array.from({ length: 4100 }, (_, n) => from(`Reader${n}`, "My parcel")),
    old,
  );
  await app.receive(from("Dana", "A refund for my parcel"));
  await app.receive(from("Emil", "A refund for my lamp"));
  await indexMessages(app.store, Number.POSITIVE_INFINITY);

  const found = await app.call("listConversations", { q: "parcel", limit: 1, countUpTo: 50 });
  expect(found).toMatchObject({ items: [{ name: "Dana" }], total: 50 });
  expect((await app.call("listConversations", { q: "parcel" })).total).toBe(4101);
  expect(await names(app, { q: "parcel", place: "approval" })).toEqual(["Dana"]);
  expect(await app.call("listMessages", { q: "parcel", limit: 1 })).toMatchObject({
    items: [{ from: "dana@example.com" }],
    total: 4101,
  });
});
