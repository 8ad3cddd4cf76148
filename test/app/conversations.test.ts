import { expect, test } from "vitest";
import { newId } from "../../lib/base/id.ts";
import { mailboxes } from "../../lib/db/schema/mailboxes.ts";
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

test("a mail is known by its content: a copy is dropped, a reused Message-ID is not", async () => {
  const app = await startApp({ flow });
  const first = mailFrom({ text: "Refund the apples" });
  await app.receive([first, first]);
  await app.receive(first);
  await app.receive({ text: "Refund the pears", messageId: first.messageId });
  expect(await app.pendingDrafts()).toHaveLength(2);
});

test("a mail delivered to two of our mailboxes shows in both and is answered once", async () => {
  const app = await startApp({ flow });
  const [mailbox] = await app.store.db.select().from(mailboxes);
  const mailboxId = newId();
  await app.store.db
    .insert(mailboxes)
    .values({ ...mailbox, id: mailboxId, address: "sales@shop.example", source: "browser" });
  await app.store.publish("mailboxes");
  await app.receive(await app.receive({ text: "Refund, please" }), { mailboxId });
  expect(await app.conversations()).toHaveLength(2);
  expect(await app.drafts()).toHaveLength(1);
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

test("a thank-you does not bury the question before it", async () => {
  const app = await startApp({ flow });
  const question = await app.receive({ text: "Do you ship to Malta?" });
  await app.receive({ text: "Thanks in advance", inReplyTo: question.messageId });
  expect(await app.conversations()).toMatchObject([{ place: "person", handOver: { code: "still-unanswered" } }]);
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
  await app.receive({
    from: "MAILER-DAEMON@mx.example.com",
    headers: { "Content-Type": "multipart/report; report-type=delivery-status; boundary=b" },
    text: `--b\n\nNot delivered.\n--b\nContent-Type: message/delivery-status\n\nFinal-Recipient: rfc822; dana@example.com\nAction: failed\nStatus: 5.1.1\n\n--b\nContent-Type: text/rfc822-headers\n\nMessage-ID: ${app.sentMail()[0].messageId}\n\n--b--`,
  });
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
