import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { mailboxById, mailsById } from "#core/conversations/rows.ts";
import { users } from "#core/operations/schema.ts";
import { writeLetter } from "#core/outbox/letter.ts";
import { drafts } from "#core/outbox/schema.ts";
import { composeMail } from "#engine/mail/compose.ts";
import { correspondenceOf } from "#features/proposals/exchanges.ts";
import { startApi } from "../support/api.ts";
import { flowOf, PERSON, startApp, TOKEN } from "../support/app.ts";
import { OUR_ADDRESS } from "../support/mail.ts";

const ASSISTANT = { ...PERSON, kind: "assistant", id: "assistant", name: "Assistant" };
const DANA = "dana@example.com";
const CARRIER = "claims@carrier.example";
const problem = (code) => ({ problem: { code } });
const flow = flowOf({ answer: { kind: "reply", template: "Hello {{ sender.name }}, we have your mail." } });
const atOnce = flowOf({ answer: { ...flow.steps.answer, send: "automatic" } });

async function asked(options = {}, mail = {}) {
  const app = await startApp({ flow, ...options });
  await app.receive({ subject: "Broken vase", text: "It came in pieces.", ...mail });
  await app.settle();
  const [conversation] = await app.conversations();
  return Object.assign(app, {
    id: conversation.id,
    draft: conversation.drafts[0],
    read: (id = conversation.id, actor = PERSON) => app.call("getConversation", { id }, actor),
    edit: ({ id, revision }, edit, actor = PERSON) => app.call("editDraft", { id, revision, ...edit }, actor),
    async send(draft) {
      await app.approve(draft);
      await app.settle();
      return app.sentMail().at(-1);
    },
  });
}

const withPhotos = () =>
  composeMail({
    from: { name: "Dana Reed", address: DANA },
    to: [{ name: "", address: OUR_ADDRESS }],
    ...{ subject: "Broken vase", text: "See the photos.", messageId: "<photos@example.com>", date: Date.now() },
    attachments: ["one.png", "two.png"].map((name) => ({ name, type: "image/png", bytes: Buffer.from(name) })),
  });

test("a new mail waits for approval, and its answer goes to a person and never gets the flow's template", async () => {
  const app = await startApi({ flow: atOnce, env: { SORTROOM_API_TOKEN: "a-token-for-the-test-of-new-mail-only" } });
  const api = app.bearer(app.env.SORTROOM_API_TOKEN);
  const mail = { mailboxId: app.mailboxId, to: CARRIER, subject: "Parcel 7", text: "Where is it?" };
  for (const bad of [{ to: "claims" }, { to: `${CARRIER}\r\nBcc: x@y.example` }, { bcc: ["x"] }, { text: undefined }])
    expect((await api.send("POST", "/api/v1/conversations", { ...mail, ...bad })).status).toBe(400);
  const { body } = await api.send("POST", "/api/v1/conversations", mail);
  await app.settle();
  expect([body, app.sentMail()]).toMatchObject([{ place: "approval", draft: { status: "pending", to: CARRIER } }, []]);

  await app.approve(body.draft);
  await app.settle();
  const [sent] = app.sentMail();
  expect(sent).toMatchObject({ recipients: [CARRIER], subject: "Parcel 7", text: "Where is it?" });
  expect([sent.inReplyTo, sent.html]).toEqual([undefined, undefined]);
  expect(await app.conversations("done", "parcel")).toMatchObject([{ id: body.id }]);

  await app.approve(await app.call("writeReply", { id: body.id, text: "Any news?" }));
  await app.settle();
  expect(app.sentMail()[1]).toMatchObject({ to: CARRIER, subject: "Re: Parcel 7", inReplyTo: sent.messageId });

  await app.receive({ from: CARRIER, subject: "Re: Parcel 7", text: "Lost.", inReplyTo: sent.messageId });
  await app.settle();
  expect(await app.conversations()).toMatchObject([{ id: body.id, handOver: { code: "answer-to-our-mail" } }]);
  expect(app.sentMail()).toHaveLength(2);
});

test("a begun mail stays in view, is filed under its last To, and leaves nothing behind when discarded", async () => {
  const app = await asked();
  const mail = { mailboxId: app.mailboxId, to: "typo@carrier.example", subject: "Parcel", text: "", unfinished: true };
  const { id, draft } = await app.call("startConversation", { ...mail, about: app.id });
  const changed = await app.edit(draft, { to: CARRIER, subject: "Parcel 7", unfinished: true });
  expect(await app.read(id)).toMatchObject({ place: "person", address: CARRIER, subject: "Parcel 7" });
  expect((await app.read()).linked).toMatchObject([{ id, address: CARRIER }]);
  await app.call("rejectDraft", changed);
  expect((await app.read(id)).place).toBe("done");
});

test("a forward carries the chosen files and answers nothing, and closing the conversation does not stop it", async () => {
  const app = await startApp({ flow });
  await app.receive(await withPhotos());
  await app.settle();
  const [{ id, unanswered }] = await app.conversations();
  await app.approve(await app.call("forwardMail", { id, to: CARRIER, text: "Yours?", leaveOut: [0] }));
  await app.settle();
  const [sent] = app.sentMail();
  expect(sent).toMatchObject({ to: CARRIER, subject: "Fwd: Broken vase", attachments: [{ filename: "two.png" }] });
  expect([Buffer.from(sent.attachments[0].content).toString(), sent.inReplyTo]).toEqual(["two.png", undefined]);
  expect(sent.text).toMatch(/^Yours\?.*\n\nSee the photos\./s);
  expect(await app.conversations()).toMatchObject([{ place: "approval", unanswered }]);

  await app.call("setSendingPaused", { paused: true });
  await app.approve(await app.call("forwardMail", { id, to: "books@shop.example" }));
  await app.call("closeConversation", { id });
  await app.call("setSendingPaused", { paused: false });
  await app.settle();
  expect(app.sentMail()[1]).toMatchObject({ to: "books@shop.example", attachments: [{}, {}] });
  expect((await app.call("listRecipients")).items).toEqual(["books@shop.example", CARRIER]);
});

test("a third party's answer shows beside the customer's mail, whoever sends it and however, and gets no template", async () => {
  const app = await asked({ flow: atOnce });
  const { messageId } = await app.send(await app.call("forwardMail", { id: app.id, to: CARRIER }));
  const subject = "Re: Fwd: Broken vase";
  await app.receive([
    { from: CARRIER, subject, text: "Secret 1", inReplyTo: messageId },
    { from: "jan@carrier.example", subject, text: "Secret 2", inReplyTo: messageId },
    { from: "no-reply@carrier.example", subject: "Ticket 9", text: "Secret 3", inReplyTo: messageId },
  ]);
  await app.receive({ from: CARRIER, subject: "Claim 55: Broken vase", text: "Secret 4" });
  await app.settle();
  const { linked, messages } = await app.read();
  expect(linked.flatMap((one) => one.messages.map(({ text }) => text.trim()))).toEqual(
    [1, 2, 3, 4].map((n) => `Secret ${n}`),
  );
  expect(JSON.stringify([messages, await app.read(app.id, ASSISTANT)])).not.toContain("Secret");
  expect(JSON.stringify(await app.read(linked[0].id, ASSISTANT))).not.toContain("in pieces");
  expect(app.sentMail().map(({ to }) => to)).toEqual([DANA, CARRIER]);
});

test("a new mail or a forward that turns up in Sent stays in its conversation, and its answer gets no template", async () => {
  const app = await asked({ flow: atOnce });
  const mail = { mailboxId: app.mailboxId, to: "depot@carrier.example", subject: "Parcel 7", text: "Where is it?" };
  const begun = (await app.call("startConversation", { ...mail, about: app.id })).draft;
  for (const draft of [begun, await app.call("forwardMail", { id: app.id, to: CARRIER })]) {
    const answered = (await mailsById(app.store, [draft.answers])).get(draft.answers)?.mail;
    const letter = await writeLetter(app.store, await mailboxById(app.store, app.mailboxId), draft, answered);
    await app.store.db.update(drafts).set({ status: "unknown" }).where(eq(drafts.id, draft.id));
    await app.receive(letter.source, { direction: "out" });
    await app.receive(letter.source, { direction: "out" });
    await app.receive({ from: draft.to, subject: "Ticket 5", text: "Lost.", inReplyTo: letter.mail.messageId });
  }
  await app.settle();
  expect(app.sentMail().map(({ to }) => to)).toEqual([DANA]);
  const { linked, messages } = await app.read();
  expect(linked.map((one) => one.messages.map(({ direction }) => direction))).toEqual([["out", "in"], ["in"]]);
  expect(messages.filter(({ unasked }) => unasked)).toHaveLength(1);
});

test("running many again passes over the answers of those whom we wrote to first", async () => {
  const app = await asked({ flow: atOnce });
  const mail = { mailboxId: app.mailboxId, to: "depot@carrier.example", subject: "Parcel 7", text: "Where is it?" };
  const begun = await app.send((await app.call("startConversation", mail)).draft);
  const forward = await app.send(await app.call("forwardMail", { id: app.id, to: CARRIER }));
  await app.receive([
    { from: mail.to, subject: "Re: Parcel 7", text: "Lost.", inReplyTo: begun.messageId },
    { from: CARRIER, subject: "Re: Fwd: Broken vase", text: "Our fault.", inReplyTo: forward.messageId },
  ]);
  await app.settle();
  const { conversations } = await app.call("selectConversations", { place: "person" });
  const decided = await app.call("decideConversations", { conversations, action: { type: "rerun" } });
  expect(decided).toMatchObject({ done: 0, skipped: { unfit: 2 } });
});

test("an assistant sees nothing that was written about a sender who is kept from models", async () => {
  const app = await asked({ flow: atOnce });
  const mail = { mailboxId: app.mailboxId, to: "depot@carrier.example", subject: "Vase", text: "Dana's vase broke." };
  await app.call("startConversation", { ...mail, about: app.id });
  const { messageId } = await app.send(await app.call("forwardMail", { id: app.id, to: CARRIER }));
  await app.receive({ from: CARRIER, subject: "Re: Fwd: Broken vase", text: "Dana gets €40.", inReplyTo: messageId });
  await app.settle();
  const lists = ["listConversations", "listMessages", "listDrafts"];
  const totals = () => Promise.all(lists.map(async (name) => (await app.call(name, {}, ASSISTANT)).items.length));
  expect((await totals()).slice(0, 2)).toEqual([3, 2]);

  await app.call("setSenderRule", { id: app.id, noModel: true });
  expect(await totals()).toEqual([0, 0, 0]);
  const { linked } = await app.read();
  expect(linked).toHaveLength(2);
  for (const { id } of linked) await expect(app.read(id, ASSISTANT)).rejects.toMatchObject(problem("sender-no-model"));
});

test("no template is proposed from what went to somebody else, or from mail about a sender kept from models", async () => {
  const app = await asked({ flow: flowOf({ hand: { kind: "person" } }) });
  const exchanges = async () =>
    (await correspondenceOf(app.store, await mailboxById(app.store, app.mailboxId))).exchanges;
  const reply = (id, more) => app.call("writeReply", { id, text: "We will send a new one this week.", ...more });
  const { messageId } = await app.send(await reply(app.id, { to: CARRIER }));
  await app.receive({
    from: CARRIER,
    subject: "Re: Broken vase",
    text: "Will Dana get a new vase?",
    inReplyTo: messageId,
  });
  await app.send(await reply((await app.read()).linked[0].id));
  expect(await exchanges()).toMatchObject([{ address: CARRIER }]);
  await app.call("setSenderRule", { id: app.id, noModel: true });
  expect(await exchanges()).toEqual([]);
});

test("a changed To and Bcc need a new approval, and no header names Bcc", async () => {
  const app = await asked();
  const changed = await app.edit(app.draft, { to: "Home@example.com", bcc: ["boss@shop.example"] });
  await expect(app.approve(app.draft)).rejects.toMatchObject(problem("draft-changed"));
  const sent = await app.send(changed);
  expect(sent.recipients).toEqual(["home@example.com", "boss@shop.example"]);
  expect(sent.header("to")).toBe("home@example.com");
  expect(sent.source.toString()).not.toMatch(/boss|^bcc/im);
  const { place, messages } = await app.read();
  expect([place, messages[1].bcc]).toMatchObject(["done", [{ address: "boss@shop.example" }]]);
});

test("erasing somebody in Bcc takes them out of sent mail and of what has not left", async () => {
  const app = await asked();
  const bcc = ["boss@elsewhere.example"];
  await app.send(await app.edit(app.draft, { bcc }));
  await app.edit(await app.call("writeReply", { id: app.id, text: "More" }), { bcc });
  expect((await app.call("exportCorrespondent", { address: bcc[0] })).download.content).toContain("we have your mail");
  await app.call("eraseCorrespondent", { address: bcc[0] });
  const after = await app.read();
  expect(JSON.stringify(after)).not.toContain("boss@");
  expect((await app.send(after.drafts[1])).recipients).toEqual([DANA]);
});

test("an assistant chooses no recipient, and a webhook's stays the flow's", async () => {
  const app = await asked();
  const mail = { id: app.id, mailboxId: app.mailboxId, to: CARRIER, subject: "Hi", text: "Hi", bcc: [CARRIER] };
  for (const name of ["startConversation", "forwardMail", "writeReply", "editDraft"])
    await expect(app.call(name, { ...mail, revision: 1 }, ASSISTANT)).rejects.toMatchObject({ kind: "forbidden" });
  const { latestMessageId } = await app.read();
  const replaces = { id: app.draft.id, revision: 1 };
  const saved = await app.call("proposeReply", { ...mail, latestMessageId, replaces }, ASSISTANT);
  expect(saved).toMatchObject({ to: DANA, bcc: [] });

  const hook = { kind: "webhook", url: "https://shop.example/hook", send: "after-approval" };
  const other = await asked({ flow: flowOf({ hook }) });
  await expect(other.edit(other.draft, { to: CARRIER })).rejects.toMatchObject(problem("webhook-recipients"));
});

test("formatting leaves as HTML with a plain part, and no text becomes markup", async () => {
  const app = await asked({}, { text: "<img src=x> **now**" });
  const formatted = [
    { spans: [{ text: "<i>Hi</i> " }, { text: "Dana", bold: true }] },
    { list: "numbers", spans: [{ text: "Track it", link: "https://shop.example/t?a=1&b=2" }] },
    { list: "numbers", spans: [{ text: "Wait" }] },
  ];
  const script = [{ spans: [{ text: "x", link: "javascript:alert(1)" }] }];
  await expect(app.edit(app.draft, { formatted: script })).rejects.toMatchObject({ kind: "invalid" });
  const draft = await app.edit(app.draft, { formatted, text: "Something else" }, TOKEN);
  expect(draft.text).toBe("<i>Hi</i> Dana\n1. Track it (https://shop.example/t?a=1&b=2)\n2. Wait");
  expect(draft.notes.warnings).toContainEqual(expect.objectContaining({ quote: expect.stringContaining("/t?a=1") }));
  const sent = await app.send(draft);
  expect(sent.text.startsWith(draft.text)).toBe(true);
  expect(sent.html.match(/(?<=<)\w+/g).filter((tag) => tag !== "div" && tag !== "br")).toEqual(
    "b ol li a li blockquote".split(" "),
  );
  expect(sent.html).toContain('<a href="https://shop.example/t?a=1&#38;b=2">Track it</a>');

  const second = await app.call("writeReply", { id: app.id, formatted });
  const plain = await app.edit(second, { text: "**Plain** <b>again</b>" });
  expect((await app.send(plain)).header("content-type")).toMatch(/^text\/plain/);
});

test("a mail has the signature that its approver saw, a person's own if they began it, and the quote has the mailbox's time", async () => {
  const app = await asked({}, { headers: { Date: "Thu, 01 Jul 2027 22:30:00 +0000" } });
  const stamps = { createdAt: new Date(), updatedAt: new Date() };
  await app.store.db.insert(users).values({ id: PERSON.id, name: "Alena", email: "alena@shop.example", ...stamps });
  await app.call("updateMailbox", {
    id: app.mailboxId,
    settings: { signature: "The shop", timeZone: "Europe/Prague" },
  });
  await app.call("setSignature", { signature: "Alena, support" });
  await app.call("setSendingPaused", { paused: true });
  await app.approve(app.draft);
  await app.call("updateMailbox", { id: app.mailboxId, settings: { signature: "Never seen" } });
  await app.call("setSendingPaused", { paused: false });
  await app.settle();
  expect(app.sentMail()[0].text).toContain("-- \nThe shop\n\nOn Fri, 02 Jul 2027 at 00:30 GMT+2, Dana");
  const draft = await app.call("writeReply", { id: app.id, text: "One more thing." });
  await app.call("setSignature", { signature: "Changed" });
  expect((await app.send(draft)).text).toContain("One more thing.\n\n-- \nAlena, support\n\nOn ");
});

test("a snippet fills its values, and one that is missing cannot leave", async () => {
  const app = await asked();
  async function fill(text) {
    const saved = await app.call("saveSnippet", { name: "Snippet", text });
    return (await app.call("fillSnippets", { id: app.id })).items.find(({ id }) => id === saved.id);
  }
  expect(await fill("Hi {{ sender.name }}{% if order %}!{% endif %}, {{ me.name }}")).toMatchObject({
    text: "Hi Dana Reed, Alena",
    unfilled: [],
  });
  const { text, unfilled } = await fill("Hi {{ sender.name }}, {{ order.number }} left.");
  expect([text, unfilled]).toEqual(["Hi Dana Reed, {{ order.number }} left.", ["{{ order.number }}"]]);
  const draft = await app.edit(app.draft, { text });
  await expect(app.approve(draft)).rejects.toMatchObject(problem("unfilled-value"));
  expect((await app.send(await app.edit(draft, { text: "Hi, 7 left." }))).text).toMatch(/^Hi, 7 left/);
});

test("a carrier's first answer takes the priority and the assignee of the conversation that it is about", async () => {
  const app = await asked();
  const stamps = { createdAt: new Date(), updatedAt: new Date() };
  await app.store.db
    .insert(users)
    .values({ id: "ota", name: "Ota", email: "ota@shop.example", role: "admin", ...stamps });
  const question = { mailboxId: app.mailboxId, to: CARRIER, subject: "Parcel 7", text: "Where is it?", about: app.id };
  const { id } = await app.call("startConversation", question);
  const { messageId } = await app.send((await app.read(id)).drafts[0]);
  await app.call("tagConversation", { id: app.id, priority: "high" });
  await app.call("assignConversation", { id: app.id, assigneeId: "ota" });
  for (const address of [CARRIER, "jan@carrier.example"]) {
    await app.receive({ from: address, inReplyTo: messageId });
    const { items } = await app.call("listConversations", { address });
    expect(items).toMatchObject([{ priority: "high", assigneeId: "ota" }]);
  }
  await app.call("assignConversation", { id, assigneeId: null });
  await app.receive({ from: CARRIER, text: "Found it.", inReplyTo: messageId });
  expect((await app.read(id)).assigneeId).toBeNull();
});

test.each([
  [
    "Please see to this, and let me know.",
    /-+ Forwarded message -+\nFrom: Dana.+\nDate: .+\nSubject: Broken vase\nTo: .+/,
  ],
  [
    "Prosím, podívejte se na to a dejte mi vědět.",
    /-+ Přeposlaná zpráva -+\nOd: Dana.+\nDatum: .+\nPředmět: Broken vase\nKomu: .+/,
  ],
])("a forward has the header of a forwarded mail: %s", async (text, header) => {
  const app = await asked();
  const sent = await app.send(await app.call("forwardMail", { id: app.id, to: CARRIER, text }));
  expect(sent.text).toMatch(new RegExp(`${header.source}\\n\\nIt came in pieces`));
});
