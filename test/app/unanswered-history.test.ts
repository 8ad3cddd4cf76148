import { describe, expect, test } from "vitest";
import { messages } from "#core/conversations/schema.ts";
import { storeSenderRule } from "#core/conversations/sender-rules.ts";
import { conversationPort } from "#core/runs/earlier.ts";
import { importJob } from "#features/history/import-history.ts";
import { historyImports } from "#features/history/schema.ts";
import { isMereThanks } from "#features/history/thanks.ts";
import { DAY, HOUR } from "#platform/base/time.ts";
import { flowOf, startApp } from "../support/app.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { ANSWERS_ITSELF, appOn, eventually, imapServers, serverFor } from "../support/mailbox.ts";
import { upload } from "../support/tables.ts";
import { endWaits } from "../support/timers.ts";
import { startWebServer } from "../support/web-server.ts";

const DANA = "dana@example.com";
const ago = (days) => Date.now() - days * DAY;
const from = (name, more = {}) => mailFrom({ from: `${name}@example.com`, text: `A question by ${name}.`, ...more });
const to = (name, more = {}) => mailFrom({ from: OUR_ADDRESS, to: `${name}@example.com`, text: "Here.", ...more });

const list = (app, input = {}) => app.call("listUnansweredHistory", { mailboxId: app.mailboxId, ...input });
const waiting = async (app, input = {}) => (await list(app, input)).items.map(({ address }) => address.split("@")[0]);
const run = (app, input = {}) => app.call("answerUnansweredHistory", { mailboxId: app.mailboxId, ...input });
const imported = (app, mail, how = {}) => app.receive(mail, { history: true, receivedAt: ago(5), ...how });
const SENT = { direction: "out", receivedAt: ago(4) };

async function importFrom(imap, options = {}) {
  const app = await appOn(imap, options);
  await app.call("importHistory", { mailboxId: app.mailboxId });
  await app.settle();
  return app;
}

describe.each(imapServers("Unanswered earlier mail"))("with %s", (_name, start) => {
  test("only a person's recent mail that nobody answered is listed, and the import starts nothing", async () => {
    const imap = await serverFor(start);
    const got = async (mail, days = 5, flags = []) => {
      await imap.deliver(mail, { arrivedAt: ago(days), flags });
      return mail.messageId;
    };
    const sent = (mail, days = 4) => imap.deliver(mail, { folder: "Sent", arrivedAt: ago(days) });
    await got(from("old"), 45);
    await sent(to("earlier"), 9);
    await got(from("earlier"), 8);
    await sent(to("away", { inReplyTo: await got(from("away"), 7), headers: { "Auto-Submitted": "auto-replied" } }), 7);
    await sent(to("colleague", { inReplyTo: await got(from("forwarded"), 6) }), 6);
    await sent(to("answered", { inReplyTo: await got(from("answered")) }));
    await got(from("unthreaded"));
    await sent(to("unthreaded", { subject: "About your lamp" }));
    await got(from("flagged"), 5, ["\\Answered"]);
    await got(from("deleted"), 5, ["\\Deleted"]);
    await got(from("letter", { headers: { Precedence: "bulk" } }));
    await got(from("blocked"));
    for (const [name, text] of [
      ["grateful", "Great, thank you very much!"],
      ["again", "Thanks, but it is still broken."],
    ]) {
      const inReplyTo = await got(from(name));
      await sent(to(name, { inReplyTo }));
      await got(from(name, { inReplyTo, text }), 3);
    }
    const app = await importFrom(imap);
    await storeSenderRule(app.store, "blocked@example.com", { blocked: true }, null);

    expect(await waiting(app)).toEqual(["again", "forwarded", "away", "earlier"]);
    expect(await waiting(app, { days: 60 })).toContain("old");
    expect(await app.drafts()).toEqual([]);
  });

  test("a colleague's reply or flag, before the run or after it, keeps a mail from being answered twice", async () => {
    const imap = await serverFor(start);
    const names = ["flag-before", "flag-after", "reply-before", "reply-after", "waiting"];
    const mails = names.map((name) => from(name));
    for (const mail of mails) await imap.deliver(mail, { arrivedAt: ago(3) });
    const app = await importFrom(imap);
    const { items } = await list(app);
    async function colleague(when) {
      await imap.read("INBOX");
      await (await imap.client()).messageFlagsAdd(String(names.indexOf(`flag-${when}`) + 1), ["\\Answered"]);
      const { messageId } = mails[names.indexOf(`reply-${when}`)];
      await imap.deliver(to(`reply-${when}`, { inReplyTo: messageId }), { folder: "Sent" });
    }

    // With one taken up, the watcher meets the first flag while its mail is still history.
    await run(app, { ids: items.filter(({ address }) => address.startsWith("waiting")).map(({ id }) => id) });
    await colleague("before");
    await app.approve((await app.pendingDrafts())[0]);
    await eventually(app.answered).toHaveLength(1);
    await run(app, { ids: items.map(({ id }) => id) });
    const drafts = await app.pendingDrafts();
    expect(drafts.map((draft) => draft.to).sort()).toEqual(["flag-after@example.com", "reply-after@example.com"]);

    await colleague("after");
    await Promise.allSettled(drafts.map(app.approve));
    await eventually(() => app.drafts("stale")).toHaveLength(2);
    expect(app.answered()).toEqual(["waiting@example.com"]);
  });
});

test("nothing of a run on imported mail goes by itself: not after a wait, their answer, a redo or a restart", async () => {
  const send = "automatic";
  const receiver = await startWebServer(() => ({ json: {} }));
  const app = await startApp({
    flow: flowOf({
      reply: { kind: "reply", template: "We have it.", send, next: "pause" },
      pause: { kind: "wait", amount: 1, next: "tell", answered: "call" },
      tell: { kind: "forward", to: "boss@shop.example", send },
      call: { kind: "webhook", url: receiver.url, send },
    }),
  });
  const asked = from("dana");
  await imported(app, [asked, from("tom")]);
  expect(await run(app)).toEqual({ started: 2 });
  expect(await run(app)).toEqual({ started: 0 });
  const [{ runId }] = await app.conversations();
  await app.call("redoRun", { id: runId, position: 0 });
  await app.restart();
  await app.settle();
  expect(app.sentMail()).toEqual([]);

  for (const draft of await app.pendingDrafts()) await app.approve(draft);
  await app.settle();
  await app.receive(from("dana", { inReplyTo: asked.messageId, text: "Here is the photo." }));
  await endWaits(app);
  const drafts = await app.drafts();
  expect(new Set(drafts.map(({ step }) => step))).toEqual(new Set(["reply", "tell", "call"]));
  expect(drafts.filter(({ automatic }) => automatic)).toEqual([]);
  expect(new Set((await app.pendingDrafts()).map(({ problem }) => problem.code))).toEqual(new Set(["hold-history"]));
  expect([app.sentMail().length, receiver.requests.length]).toEqual([2, 0]);
});

test("sent mail that is imported later corrects the list, and withdraws what was drafted", async () => {
  const app = await startApp({ flow: ANSWERS_ITSELF });
  const mails = { dana: from("dana"), tom: from("tom"), eva: from("eva"), petr: from("petr") };
  await imported(app, Object.values(mails));
  expect(await list(app)).toMatchObject({ total: 4, lacksSentMail: true });
  await imported(app, to("dana", { inReplyTo: mails.dana.messageId }), SENT);
  expect(await list(app)).toMatchObject({ total: 3, lacksSentMail: false });

  await run(app);
  await imported(app, [to("tom", { inReplyTo: mails.tom.messageId }), to("eva", { subject: "Your lamp" })], SENT);
  expect(await app.pendingDrafts()).toMatchObject([{ to: "petr@example.com" }]);
  expect(await app.conversations("done")).toMatchObject([{ address: "tom@example.com" }]);
  expect(await app.conversations("person")).toMatchObject([
    { address: "eva@example.com", handOver: { code: "written-to-since" } },
  ]);
});

test("a mail that reached two mailboxes is taken up once", async () => {
  const app = await startApp({ flow: ANSWERS_ITSELF });
  const mailboxId = await app.addMailbox("sales@shop.example");
  const mail = from("dana");
  for (const how of [{}, { mailboxId }]) await imported(app, mail, how);
  await Promise.all([run(app), run(app, { mailboxId })]);
  expect(await app.drafts()).toMatchObject([{ to: DANA, status: "pending" }]);
});

test("the chosen mail runs, the rest is dismissed and can be restored, and a flow is needed", async () => {
  const app = await startApp({ flow: ANSWERS_ITSELF });
  const { mailboxId } = app;
  await imported(app, from("tom"));
  await imported(app, from("dana"), { receivedAt: ago(1) });
  await run(app, { ids: [(await list(app)).items[0].id] });
  const { ids } = await app.call("dismissUnansweredHistory", { mailboxId });
  expect(await run(app, { ids })).toEqual({ started: 0 });
  expect(await app.drafts()).toMatchObject([{ to: DANA }]);
  expect(await app.conversations("history")).toMatchObject([{ address: "tom@example.com" }]);

  await app.call("restoreUnansweredHistory", { mailboxId, ids });
  await app.call("setMailboxFlow", { id: mailboxId, flow: null });
  await expect(run(app)).rejects.toMatchObject({ problem: { code: "history-needs-flow" } });
  expect(await waiting(app)).toEqual(["tom"]);
});

test("an import that a crash cut short goes on after the restart, and counts each mail once", async () => {
  const imap = await serverFor();
  for (const name of ["dana", "tom"]) await imap.deliver(from(name), { arrivedAt: ago(3) });
  const app = await importFrom(imap);
  const [{ id }] = await app.store.db.update(historyImports).set({ status: "running", share: 0.5 }).returning();
  await importJob.enqueue(app.store, { id, mailboxId: app.mailboxId, since: ago(90) });
  await app.restart();
  await app.settle();
  expect((await app.call("listHistoryImports")).items).toMatchObject([{ status: "done", mails: 2, share: 1 }]);
});

test("the ids of another mailbox's mail do nothing", async () => {
  const app = await startApp({ flow: ANSWERS_ITSELF });
  const mailboxId = await app.addMailbox("sales@shop.example");
  await imported(app, from("dana"));
  const ids = (await list(app)).items.map(({ id }) => id);
  expect(await run(app, { mailboxId, ids })).toEqual({ started: 0 });
  expect(await app.call("dismissUnansweredHistory", { mailboxId, ids })).toEqual({ ids: [] });
  expect(await waiting(app)).toEqual(["dana"]);
});

test("the sample mailbox has a history, which a second import does not double", async () => {
  const app = await startApp();
  const { id: mailboxId } = await app.call("addSampleMailbox", { language: "en" });
  for (const _twice of [1, 2]) await app.call("importHistory", { mailboxId });
  expect((await app.call("listConversations", { place: "history" })).total).toBe(63);
  expect(await run(app, { mailboxId })).toEqual({ started: 3 });
});

test("an mbox's answered marks count", async () => {
  const app = await startApp();
  const date = new Date(Date.now() - HOUR).toUTCString();
  const marks = {
    mutt: { "X-Status": "A" },
    bird: { "X-Mozilla-Status": "0003" },
    read: { "X-Mozilla-Status": "0001" },
  };
  const file = Object.entries(marks).map(
    ([name, headers]) => `From x Mon Mar 16 10:00:00 2026\n${from(name, { headers: { Date: date, ...headers } })}\n`,
  );
  await upload(app, "uploadHistory", { mailboxId: app.mailboxId }, file.join(""));
  expect(await waiting(app)).toEqual(["read"]);
});

test("nothing is listed while an import is cut short, since the answers may be in the rest", async () => {
  const imap = await serverFor();
  await imap.deliver(from("dana"), { arrivedAt: ago(3) });
  const app = await importFrom(imap);
  expect(await waiting(app)).toEqual(["dana"]);
  imap.goOffline();
  await app.call("importHistory", { mailboxId: app.mailboxId });
  await app.settle();
  expect((await app.call("listHistoryImports")).items).toMatchObject([{ status: "failed" }]);
  expect([await waiting(app), await run(app)]).toEqual([[], { started: 0 }]);
});

test.each([
  ["Thanks!", true],
  ["Hello,\nthat works now, many thanks.\nDana Reed", true],
  ["Dobrý den, děkuji za rychlou odpověď. Hezký den", true],
  ["Thanks, it is not working.", false],
  ["Thanks. Is that all?", false],
  ["Thank you. Please cancel it.", false],
  ["Děkuji, ale nefunguje to.", false],
  ["Thanks, it is 10482.", false],
  ["", false],
])("%j is mere thanks: %s", (newText, expected) => {
  expect(isMereThanks({ newText, from: { name: "Dana Reed", address: DANA }, attachments: [] })).toBe(expected);
});

test("what came before an imported mail goes by its time, though sent mail is imported last", async () => {
  const app = await startApp();
  const first = from("dana");
  const inReplyTo = first.messageId;
  await imported(app, first);
  await imported(app, from("dana", { inReplyTo, text: "And in blue?" }), { receivedAt: ago(3) });
  await imported(app, to("dana", { inReplyTo }), SENT);
  const all = await app.store.db.select().from(messages).orderBy(messages.receivedAt);
  expect(new Set(all.map(({ conversationId }) => conversationId)).size).toBe(1);
  const before = ({ id, conversationId, address }) =>
    conversationPort(app.store, { conversationId, messageId: id, address }).hasWritten();
  expect([await before(all[0]), await before(all[2])]).toEqual([false, true]);
});
