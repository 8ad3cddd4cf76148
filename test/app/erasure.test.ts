import { join } from "node:path";
import PostalMime from "postal-mime";
import { expect, onTestFinished, test, vi } from "vitest";
import { messageSource, messages } from "#core/conversations/schema.ts";
import { putAway } from "#features/privacy/erasure/mention-index.ts";
import { DAY, HOUR } from "#platform/base/time.ts";
import { writeBackup } from "#platform/db/backup/write.ts";
import { dialect } from "#platform/db/dialect.ts";
import { shapes } from "#platform/db/shapes.ts";
import { flowOf, startApp } from "../support/app.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { replyingWith, sortingInto, startModelServer } from "../support/model-server.ts";
import { addTable, upload } from "../support/tables.ts";
import { filesHolding, tablesHolding } from "../support/traces.ts";

const HER = "zdislava@example.com";
const NAMED = `"Vesela, Zdislava" <Zdislava@Example.com>`;
const TRACES = /zdislava|vesela|xylophone/i;
const drafting = flowOf({ answer: { kind: "reply", template: "We are on it." } });

/** As it is found once it has been packed and indexed. The tests that call the operation themselves find it before. */
const onceQuiet = (app, name, input) => putAway(app.store, Number.POSITIVE_INFINITY).then(() => app.call(name, input));
const erase = (app, address = HER) => onceQuiet(app, "eraseCorrespondent", { address });
const exportOf = async (app) =>
  JSON.parse((await onceQuiet(app, "exportCorrespondent", { address: HER })).download.content);
const subjects = async (app) => (await app.store.db.select().from(messages)).map(({ subject }) => subject).sort();

async function expectNoTrace(app) {
  expect(await app.call("listConversations", { q: "zdislava" })).toMatchObject({ total: 0 });
  expect(await tablesHolding(app.store, TRACES)).toEqual([]);
  expect(filesHolding(app.dataDir, TRACES)).toEqual([]);
}

test("a correspondent is exported, then erased from every table and from the disk, and nobody else is", async () => {
  const model = await startModelServer(({ tools, text }) =>
    tools.length > 0
      ? replyingWith(text.includes("xylophone") ? "Your xylophone is on its way." : "Yes.")
      : sortingInto("order"),
  );
  onTestFinished(model.stop);
  const flow = flowOf({
    sort: { kind: "classify", categories: { order: { next: "look" }, other: {} } },
    look: { kind: "agent", instructions: "Answer." },
  });
  const app = await startApp({ flow, env: model.env });
  const theirs = await app.receive({
    from: "Zdislava <zdislava@example.com>",
    text: `Where is my xylophone? ${"Long. ".repeat(3000)} My xylophone!`,
  });
  await app.receive({ from: "eva@example.com", text: "Is the drum in stock?" });
  await app.settle();
  model.script = () => ({ fault: "drop" });
  const draft = (await app.pendingDrafts()).find(({ to }) => to.startsWith("zdislava"));
  await app.call("addNote", { id: draft.conversationId, text: "She rang about the xylophone." });
  await app.call("saveCase", { conversationId: draft.conversationId });
  await app.approve(await app.call("editDraft", { id: draft.id, revision: 1, text: "The xylophone left today." }));
  await app.settle();
  expect(await app.call("listMessages", { q: "xylophone" })).toMatchObject({ total: 1 });

  const exported = (await app.call("exportCorrespondent", { address: " Zdislava@example.com" })).download.content;
  expect(Object.keys(JSON.parse(exported))).toEqual(
    expect.arrayContaining([
      "messages",
      "runs",
      "agent_events",
      "draft_revisions",
      "internal_notes",
      "eval_cases",
      "learned_examples",
    ]),
  );
  expect(exported).not.toContain("drum");

  expect(await app.call("eraseCorrespondent", { address: "zdislava@example.com" })).toMatchObject({ conversations: 1 });
  await app.receive(theirs);
  await writeBackup(app.store.config, join(app.dataDir, "after.backup"));
  await expectNoTrace(app);
  // Erasure finds a row again by its key.
  expect(shapes().filter(({ columns }) => !columns.some(({ key }) => key))).toEqual([]);
  expect(await app.conversations()).toMatchObject([{ address: "eva@example.com", drafts: [{ status: "pending" }] }]);
});

test("she is exported and erased in every header role, and other customers' mail stays", async () => {
  const app = await startApp({ flow: drafting });
  const from = "Bob <bob@example.com>";
  const text = "My xylophone is late.";
  const first = await app.receive({ from, subject: "Kept: first" });
  await app.receive([
    { from: NAMED, subject: "Gone: From", text },
    { from: NAMED, subject: "Gone: From, answered to another", text, headers: { "Reply-To": "aunt@example.com" } },
    { from: "form@forms.example", subject: "Gone: Reply-To", text, headers: { "Reply-To": NAMED } },
    {
      from: "petr@shop.example",
      subject: "Fwd: Gone",
      text: `---------- Forwarded message ---------\nFrom: Zdislava <${HER}>\nDate: Mon, 4 Jan 2027 10:00\nSubject: Gone\nTo: petr@shop.example\n\n${text}`,
    },
    {
      from: "MAILER-DAEMON@example.com",
      subject: "Undelivered Mail",
      text: `Final-Recipient: rfc822; ${HER}\nAction: failed\n\n${text}`,
    },
    { from: "cyril@example.com", subject: "Kept: To", to: `${OUR_ADDRESS}, ${NAMED}` },
    { from: "dana@example.com", subject: "Kept: Cc", headers: { Cc: `eva@example.com,\r\n ${NAMED}` } },
    { from: "eva@example.com", subject: "Kept: Sender", headers: { Sender: NAMED } },
    {
      from: "filip@example.com",
      subject: "Kept: second Reply-To",
      headers: { "Reply-To": `filip@example.com, ${HER}` },
    },
    { from: "gita@example.com", subject: "Kept: text", text: `Send a copy to\n${HER}.` },
  ]);
  await app.receive({
    from: NAMED,
    subject: "Gone: within his thread",
    text,
    inReplyTo: first.messageId,
    headers: { "Reply-To": from },
  });
  const ours = { from: OUR_ADDRESS, to: from };
  await app.receive(
    [
      { ...ours, subject: "Gone: sent", to: NAMED, text },
      { ...ours, subject: "Gone: sent blind", to: "undisclosed-recipients:;", text, headers: { Bcc: HER } },
      { ...ours, subject: "Kept: sent second", to: `${from}, ${NAMED}` },
      { ...ours, subject: "Kept: sent in Cc", headers: { Cc: NAMED } },
      { ...ours, subject: "Kept: sent in Bcc", headers: { Bcc: NAMED } },
    ],
    { direction: "out" },
  );
  await app.settle();
  const all = await subjects(app);
  const exported = await exportOf(app);
  expect(exported.messages.map(({ subject }) => subject).sort()).toEqual(all.filter((one) => !/first|text/.test(one)));
  expect(exported.mentions.messages).toEqual([`${HER}.`]);

  expect(await erase(app)).toMatchObject({ remains: [] });
  await expectNoTrace(app);
  expect(await subjects(app)).toEqual(all.filter((subject) => subject.startsWith("Kept")));
  const left = await app.conversations();
  expect(left.find(({ subject }) => subject === "Kept: first")).toMatchObject({ place: "person" });
  const [copied] = (await app.store.db.select().from(messages)).filter(({ subject }) => subject === "Kept: Cc");
  expect(copied.mail.cc).toMatchObject([{ address: "eva@example.com" }]);
  for (const draft of await app.pendingDrafts()) await app.approve(draft);
  await app.settle();
  expect(app.sentMail()).toHaveLength(5);
});

test("no reply or forward reaches her afterwards, and the others still get theirs", async () => {
  const app = await startApp({
    flow: flowOf({
      sort: {
        kind: "classify",
        categories: { pass: { keywords: ["pass"], next: "pass" }, ask: { keywords: ["hello"], next: "answer" } },
      },
      pass: { kind: "forward", to: HER, send: "automatic" },
      answer: { kind: "reply", template: "We are on it." },
    }),
  });
  await app.receive({ from: "early@example.com", text: "Pass it on" });
  await app.settle();
  await app.call("setSendingPaused", { paused: true });
  await app.receive(["waiting", "approved", "naming"].map((name) => ({ from: `${name}@example.com` })));
  await app.receive({ from: "late@example.com", text: "Pass it on" });
  for (const { id, revision, to } of await app.pendingDrafts()) {
    const edit = to.startsWith("naming") ? { text: `Write to ${HER}.` } : { cc: [HER, "eva@example.com"] };
    const first = await app.call("editDraft", { id, revision, ...edit });
    const second = await app.call("editDraft", { id, revision: first.revision, subject: "Our answer" });
    if (!to.startsWith("waiting")) await app.approve(second);
  }
  expect((await exportOf(app)).drafts).toHaveLength(4);

  expect(await erase(app)).toMatchObject({ remains: [{ kind: "flows", names: ["Test"] }] });
  expect(await tablesHolding(app.store, TRACES)).toEqual(["flow_drafts", "flow_versions", "settings"]);
  expect(await app.pendingDrafts()).toMatchObject([{ cc: ["eva@example.com"] }, { problem: { code: "hold-erased" } }]);
  await app.approve((await app.pendingDrafts())[0]);
  await app.call("setSendingPaused", { paused: false });
  await app.settle();
  expect(
    app
      .sentMail()
      .map(({ recipients }) => recipients.join())
      .sort(),
  ).toEqual(["approved@example.com,eva@example.com", "waiting@example.com,eva@example.com", HER]);
  expect(await app.conversations("person")).toContainEqual(
    expect.objectContaining({
      address: "late@example.com",
      handOver: expect.objectContaining({ code: "recipient-erased" }),
    }),
  );
});

test("the result names each place that still holds her, and no other", async () => {
  const app = await startApp();
  await app.receive({ from: HER });
  await app.call("saveKnowledge", { title: "Suppliers", text: `Drums come from ${HER}.` });
  await app.call("saveSnippet", { name: "Drums", text: `Ask ${HER}.` });
  await addTable(app, `Shop,Contact\nBrno,${HER}\n`, { name: "shops", public: true });
  await addTable(app, `Order,E-mail\n1,${HER}\n2,"eva@example.com, ${HER}"\n3,bob@example.com\n`);
  const part = (type, content) => `--b\nContent-Type: ${type}\nContent-Transfer-Encoding: base64\n\n${btoa(content)}\n`;
  await app.receive({
    from: "bob@example.com",
    subject: "An invoice",
    headers: { "Content-Type": "multipart/mixed; boundary=b" },
    text: `${part("text/html", `<p>For <a href="mailto:${HER}">${HER}</a></p>`)}${part("application/pdf", `%PDF (${HER})`)}--b--`,
  });
  await app.call("makeBackup");

  const { remains } = await erase(app);
  expect(remains).toEqual([
    { kind: "knowledge", names: ["Suppliers"] },
    { kind: "snippets", names: ["Drums"] },
    { kind: "tables", names: ["shops"] },
    { kind: "attachments", names: ["An invoice"] },
    { kind: "backups", names: [expect.stringMatching(/\.backup$/)] },
  ]);
  expect(await tablesHolding(app.store, new RegExp(HER))).toEqual([
    "knowledge_documents",
    "knowledge_passages",
    "lookup_rows",
    "snippets",
  ]);
  const [{ source }] = await app.store.db.select({ source: messageSource }).from(messages);
  const kept = await PostalMime.parse(source);
  expect(kept.html).toContain(">[erased]</a>");
  expect(Buffer.from(kept.attachments[0].content).toString()).toBe(`%PDF (${HER})`);
  expect((await app.call("listTables")).items.find(({ name }) => name === "orders")).toMatchObject({ rowCount: 2 });
});

test("an address that is nowhere, only like another, already erased or our own is refused", async () => {
  const app = await startApp();
  const alike = [`x${HER}`, `j.${HER}`, `${HER}.au`, "zdislava@example.company"];
  await app.receive(alike.map((from) => ({ from })));
  const refusal = (name, address) => app.call(name, { address }).catch(({ problem }) => problem.code);
  expect(await refusal("eraseCorrespondent", HER)).toBe("address-not-found");
  expect(await refusal("exportCorrespondent", HER)).toBe("address-not-found");
  expect(await refusal("eraseCorrespondent", OUR_ADDRESS)).toBe("erase-own-address");
  await app.receive({ from: HER });
  await erase(app);
  expect(await refusal("eraseCorrespondent", HER)).toBe("already-erased");
  expect((await app.conversations()).map(({ address }) => address).sort()).toEqual(alike.sort());
});

test("erasing a service that writes for many customers keeps their mail", async () => {
  const app = await startApp();
  await app.receive(["bob", "eva"].map((name) => ({ from: HER, headers: { "Reply-To": `${name}@example.com` } })));
  await erase(app);
  await expectNoTrace(app);
  expect(await app.conversations()).toHaveLength(2);
});

test.each(["blocked", "noModel"])("the rule %s outlives the erasure", async (rule) => {
  const model = await startModelServer(() => sortingInto("order"));
  onTestFinished(model.stop);
  const flow = flowOf({ sort: { kind: "classify", categories: { order: { keywords: ["hello"] }, other: {} } } });
  const app = await startApp({ flow, env: model.env });
  await app.receive({ from: HER });
  await app.settle();
  await app.call("setSenderRule", { id: (await app.conversations())[0].id, [rule]: true });
  expect(await erase(app)).toMatchObject({ remains: [{ kind: "rule" }] });
  await expectNoTrace(app);
  const calls = model.requests.length;
  await app.receive({ from: HER, text: "Where is it?" });
  await app.settle();
  expect(model.requests).toHaveLength(calls);
});

test("neither a history import nor the Sent folder brings her back, but she may write again", async () => {
  const app = await startApp({ flow: drafting });
  await app.receive({ from: NAMED, text: "My xylophone" });
  await app.approve((await app.pendingDrafts())[0]);
  await app.settle();
  await erase(app);

  await app.receive(app.sentMail()[0].source, { direction: "out" });
  const headers = { Date: new Date(Date.now() - 30 * DAY).toUTCString() };
  const mbox = [
    { from: NAMED, text: "An older xylophone", headers },
    { from: OUR_ADDRESS, to: NAMED, text: "About the xylophone", headers },
    { from: "bob@example.com", subject: "Bob's", headers: { ...headers, Cc: NAMED } },
  ].map((mail) => `From someone Mon Jan  4 10:00:00 2021\n${mailFrom(mail)}\n`);
  await upload(app, "uploadHistory", { mailboxId: app.mailboxId }, mbox.join(""));
  await expectNoTrace(app);
  expect(await subjects(app)).toEqual(["Bob's"]);

  // The mail server's clock may be behind ours.
  const again = await app.receive({ from: HER, subject: "Hello again" }, { receivedAt: Date.now() - HOUR });
  expect(await app.pendingDrafts()).toMatchObject([{ to: HER }]);
  const behind = { Date: new Date(Date.now() - 30_000).toUTCString() };
  await app.receive({ from: OUR_ADDRESS, to: HER, inReplyTo: again.messageId, headers: behind }, { direction: "out" });
  expect(await app.pendingDrafts()).toEqual([]);
});

// pg-boss goes by the database's clock.
test.skipIf(dialect === "postgres")("what a step under way stores after the erasure is erased too", async () => {
  const [asked, answer] = [Promise.withResolvers(), Promise.withResolvers()];
  const model = await startModelServer(() => {
    asked.resolve();
    return answer.promise;
  });
  onTestFinished(model.stop);
  const app = await startApp({
    flow: flowOf({ sort: { kind: "classify", categories: { order: {}, other: {} } } }),
    env: model.env,
  });
  await app.receive({ from: HER, text: "Where is my xylophone?" });
  await asked.promise;
  await erase(app);
  answer.resolve(sortingInto("order"));
  await app.settle();
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 2 * HOUR, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  await app.settle();
  await expectNoTrace(app);
});
