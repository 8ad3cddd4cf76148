import { expect, test } from "vitest";
import { flowOf, startApp } from "../support/app.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";

const flow = flowOf({
  sort: {
    kind: "classify",
    categories: { refund: { keywords: ["refund", "reklam*"], next: "refund" }, thanks: { keywords: ["thanks"] } },
  },
  refund: { kind: "reply", template: "We have your request." },
});
const colleagueAnswers = (question) => ({
  from: OUR_ADDRESS,
  to: "dana@example.com",
  text: "Done.",
  inReplyTo: question.messageId,
});
const bounceOf = ({ messageId }) => ({
  from: "MAILER-DAEMON@mx.example.com",
  headers: { "Content-Type": "multipart/report; report-type=delivery-status; boundary=b" },
  text: `--b\n\nNot delivered.\n--b\nContent-Type: message/delivery-status\n\nFinal-Recipient: rfc822; dana@example.com\nAction: failed\nStatus: 5.1.1\n\n--b\nContent-Type: text/rfc822-headers\n\nMessage-ID: ${messageId}\n\n--b--`,
});

test("a mail is known by its content: a copy is dropped, a reused Message-ID is not", async () => {
  const app = await startApp({ flow });
  const first = mailFrom({ text: "Refund the apples" });
  await app.receive([first, first]);
  await app.receive(first);
  await app.receive({ text: "Refund the pears", messageId: first.messageId });
  expect(await app.pendingDrafts()).toHaveLength(2);
});

async function withTwoMailboxes() {
  const app = await startApp({ flow });
  const mailboxId = await app.addMailbox("sales@shop.example");
  return { app, mailboxId };
}

test("a mail delivered to two of our mailboxes shows in both and is answered once", async () => {
  const { app, mailboxId } = await withTwoMailboxes();
  await app.receive(await app.receive({ text: "Refund, please" }), { mailboxId });
  expect(await app.conversations()).toHaveLength(2);
  expect(await app.drafts()).toHaveLength(1);
});

test("a reply from the second mailbox settles the first one's copy, whichever is synced first", async () => {
  const { app, mailboxId } = await withTwoMailboxes();
  const [early, late] = [mailFrom({ text: "Refund one" }), mailFrom({ text: "Refund two" })];
  await app.receive(early);
  await app.receive([colleagueAnswers(early), colleagueAnswers(late)], { mailboxId, direction: "out" });
  await app.receive(late);
  expect(await app.drafts()).toMatchObject([{ status: "stale", problem: { code: "stale-other-mailbox" } }]);
  expect(await app.conversations("done")).toHaveLength(2);
});

test("history is stored and found, with or without accents, and triggers nothing", async () => {
  const app = await startApp({ flow });
  await app.receive([{ subject: "Reklamace žehličky" }, { subject: "Other" }], { history: true });
  expect(await app.drafts()).toEqual([]);
  expect(await app.call("listMessages", { q: 'ZEHLIC "' })).toMatchObject({
    total: 1,
    items: [{ subject: "Reklamace žehličky", from: "dana@example.com" }],
  });
  const page = await app.call("listMessages", { limit: 1 });
  const last = await app.call("listMessages", { limit: 1, cursor: page.next });
  expect([page, last]).toMatchObject([
    { total: 2, items: [{ subject: "Other" }] },
    { next: null, items: [{ subject: "Reklamace žehličky" }] },
  ]);
});

test("new mail makes the draft stale, and one run sees both mails", async () => {
  const app = await startApp({ flow });
  const question = await app.receive({ text: "Refund, please" });
  await app.receive({ text: "Order 12, I forgot to say", inReplyTo: question.messageId });
  expect(await app.conversations()).toMatchObject([
    { place: "approval", drafts: [{ status: "stale" }, { status: "pending" }] },
  ]);
});

test.each([
  ["Do you ship to Malta?", "requests-open"],
  ["The lamp flickers.", "still-unanswered"],
])("a thank-you does not bury the mail before it: %s", async (text, code) => {
  const app = await startApp({ flow });
  const question = await app.receive({ text });
  await app.receive({ text: "Thanks in advance", inReplyTo: question.messageId });
  expect(await app.conversations()).toMatchObject([{ place: "person", handOver: { code } }]);
});

test("forged References join nobody else's conversation", async () => {
  const app = await startApp({ flow });
  const question = await app.receive({ text: "Refund, please" });
  await app.receive({ from: "eve@example.net", text: "Refund", inReplyTo: question.messageId });
  await app.receive({ text: "Refund", inReplyTo: question.messageId, headers: { "Reply-To": "mallory@example.net" } });
  expect((await app.conversations()).map(({ messages }) => messages.length)).toEqual([1, 1, 1]);
  expect(await app.pendingDrafts()).toHaveLength(3);
});

test("a colleague's reply that is found just before sending stops ours", async () => {
  const app = await startApp({ flow });
  const question = await app.receive({ text: "Refund, please" });
  app.arriveUnnoticed(colleagueAnswers(question), { direction: "out" });
  await app.approve((await app.pendingDrafts())[0]);
  await app.settle();
  expect(app.sentMail()).toEqual([]);
  expect(await app.conversations()).toMatchObject([{ place: "done", drafts: [{ status: "stale" }] }]);
});

test("mail that a colleague answered during downtime gets no draft", async () => {
  const app = await startApp({ flow });
  const question = mailFrom({ text: "Refund, please" });
  await app.receive(colleagueAnswers(question), { direction: "out" });
  await app.receive(question);
  expect(await app.conversations()).toMatchObject([{ place: "done", drafts: [], messages: [{}, {}] }]);
});

test("an absence notice, theirs or ours, settles nothing and gets no draft", async () => {
  const app = await startApp({ flow });
  const question = await app.receive({ text: "Refund, please" });
  const headers = { "Auto-Submitted": "auto-replied" };
  await app.receive({ text: "Away. Refund", inReplyTo: question.messageId, headers });
  await app.receive({ ...colleagueAnswers(question), headers }, { direction: "out" });
  expect(await app.drafts()).toMatchObject([{ status: "pending" }]);
  expect(await app.conversations("automated")).toHaveLength(1);
});

test("a template is not sent twice in a conversation", async () => {
  const app = await startApp({ flow });
  await app.receive({ text: "Refund, please" });
  await app.approve((await app.pendingDrafts())[0]);
  await app.settle();
  await app.receive({ text: "Still no refund", inReplyTo: app.sentMail()[0].messageId });
  expect(await app.conversations()).toMatchObject([{ place: "person", handOver: { code: "template-repeated" } }]);
});

test("a bounce attaches to its reply and reopens the conversation", async () => {
  const app = await startApp({ flow });
  await app.receive({ text: "Refund, please" });
  await app.approve((await app.pendingDrafts())[0]);
  await app.settle();
  await app.receive(bounceOf(app.sentMail()[0]));
  expect(await app.conversations("problem")).toMatchObject([
    { problem: { code: "bounced" }, drafts: [{ status: "sent", bouncedAt: expect.any(Number) }] },
  ]);
});

test("what cannot be read is set aside in view, and the mail behind it goes on", async () => {
  const app = await startApp({ flow });
  await app.receive({}, { source: null, head: mailFrom({ subject: "Holiday video" }) });
  await app.receive([Buffer.from([0, 1, 2, 3]), { text: "Refund, please" }]);
  expect(await app.conversations("problem")).toMatchObject([
    { drafts: [] },
    { subject: "Holiday video", problem: { message: expect.stringContaining("50 MB") } },
  ]);
  expect(await app.pendingDrafts()).toHaveLength(1);
});

const acknowledging = (later) =>
  flowOf({
    sort: {
      kind: "classify",
      categories: { refund: { keywords: ["refund"], next: "confirm" }, thanks: { keywords: ["thanks"] } },
    },
    confirm: { kind: "reply", template: "We will write back.", next: "later" },
    later,
  });

async function acknowledged(later, fault = undefined) {
  const app = await startApp({ flow: acknowledging(later) });
  const question = await app.receive({ text: "Refund, please" });
  if (fault) app.smtp.faults.push(fault);
  await app.approve((await app.pendingDrafts())[0]);
  await app.settle();
  return { app, question };
}

test.each([
  ["a person", { kind: "person" }],
  ["a second draft", { kind: "reply", template: "It is on its way." }],
])("thanks for an acknowledgement do not bury the answer that %s still owes", async (_name, later) => {
  const { app } = await acknowledged(later);
  await app.receive({ text: "Thanks", inReplyTo: app.sentMail()[0].messageId });
  expect(await app.conversations()).toMatchObject([{ place: "person", unanswered: { length: 2 } }]);
});

test("thanks for a finished answer need nobody", async () => {
  const { app } = await acknowledged({ kind: "mark-read" });
  await app.receive({ text: "Thanks", inReplyTo: app.sentMail()[0].messageId });
  expect(await app.conversations()).toMatchObject([{ place: "done" }]);
});

test("the flow goes on when an unknown send turns up in Sent", async () => {
  const { app } = await acknowledged({ kind: "person" }, "drop-after-dot");
  await app.receive(app.sentMail()[0].source, { direction: "out" });
  await app.settle();
  expect(await app.conversations()).toMatchObject([
    { place: "person", drafts: [{ status: "sent" }], messages: [{}, {}] },
  ]);
});

test("the flow goes on when closing is undone", async () => {
  const app = await startApp({ flow: acknowledging({ kind: "person" }) });
  await app.receive({ text: "Refund, please" });
  const [draft] = await app.pendingDrafts();
  await app.call("closeConversation", { id: draft.conversationId });
  await app.call("reopenConversation", { id: draft.conversationId, draft });
  await app.approve(draft);
  await app.settle();
  expect(await app.conversations()).toMatchObject([{ place: "person", drafts: [{ status: "sent" }] }]);
});

test("what follows an acknowledgement can be redone, but the acknowledgement cannot", async () => {
  const { app } = await acknowledged({ kind: "reply", template: "It is on its way." });
  const [{ runId: id }] = await app.conversations();
  await expect(app.call("redoRun", { id, position: 1 })).rejects.toMatchObject({
    problem: { code: "already-answered" },
  });
  await app.call("redoRun", { id });
  expect(await app.drafts()).toMatchObject([{ status: "sent" }, { status: "stale" }, { status: "pending" }]);
});

test("correcting the category of a mail that a colleague answered sends no second reply", async () => {
  const refund = { ...flow.steps.refund, send: "automatic" };
  const app = await startApp({ flow: flowOf({ ...flow.steps, refund }) });
  const question = await app.receive({ text: "My money back, please" });
  await app.receive(colleagueAnswers(question), { direction: "out" });
  const [{ runId: id }] = await app.conversations();
  expect(await app.call("correctCategory", { id, category: "refund" })).toMatchObject({ rerun: false });
  expect(await app.drafts()).toEqual([]);
});

test("a redo repeats no forward by itself, however far along the flow", async () => {
  const pass = (to, next) => ({ kind: "forward", to, send: "automatic", next });
  const app = await startApp({ flow: flowOf({ a: pass("books@example.org", "b"), b: pass("boss@example.org") }) });
  await app.receive({});
  await app.settle();
  await app.call("redoRun", { id: (await app.conversations())[0].runId, position: 0 });
  await app.approve((await app.pendingDrafts())[0]);
  await app.settle();
  expect(await app.drafts()).toMatchObject(["sent", "sent", "sent", "pending"].map((status) => ({ status })));
});

test("an answer to a forward stays out of the customer's conversation", async () => {
  const forward = { kind: "forward", to: "books@example.org", send: "automatic", next: "refund" };
  const app = await startApp({ flow: flowOf({ forward, refund: flow.steps.refund }) });
  await app.receive({});
  await app.settle();
  await app.receive({ from: forward.to, text: "She never pays.", inReplyTo: app.sentMail()[0].messageId });
  const [books, dana] = await app.conversations();
  expect([books.address, dana?.address]).toEqual([forward.to, "dana@example.com"]);
  expect(dana.drafts).toMatchObject([{ status: "sent" }, { status: "pending" }]);
});

test("a bounce of a mail that a colleague began can be closed, and reopened", async () => {
  const app = await startApp({ flow });
  const offer = await app.receive({ from: OUR_ADDRESS, to: "dana@example.com" }, { direction: "out" });
  await app.receive(bounceOf(offer));
  const [{ id }] = await app.conversations("problem");
  expect(await app.call("closeConversation", { id })).toMatchObject({ place: "history" });
  expect(await app.call("reopenConversation", { id })).toMatchObject({ place: "person" });
});

test("a robot's mail that reaches a reply is done, though a person would have followed that reply up", async () => {
  const app = await startApp({ flow: acknowledging({ kind: "person" }) });
  await app.receive({ text: "Refund week!", headers: { Precedence: "bulk" } });
  expect(await app.conversations()).toMatchObject([{ place: "automated", drafts: [] }]);
});
