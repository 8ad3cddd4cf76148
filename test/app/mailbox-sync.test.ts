import { describe, expect, onTestFinished, test } from "vitest";
import { mailboxById } from "#core/conversations/rows.ts";
import { watchMailbox } from "#core/mailboxes/watch.ts";
import { MAX_MAIL_BYTES } from "#engine/mail/limits.ts";
import { fetchHistory } from "#features/history/fetch-history.ts";
import { DAY, MINUTE } from "#platform/base/time.ts";
import { startApp } from "../support/app.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { appOn, eventually, imapServers, serverFor } from "../support/mailbox.ts";

const from = (name, options = {}) => mailFrom({ from: `${name}@example.com`, subject: `From ${name}`, ...options });
const answerTo = (mail, name) => mailFrom({ from: OUR_ADDRESS, to: `${name}@example.com`, inReplyTo: mail.messageId });
const addresses = (...names) => names.map((name) => `${name}@example.com`);

describe.each(imapServers("Mail in and out"))("with %s", (_name, start) => {
  test("connecting starts from now, and new mail is answered, threaded and filed in Sent once", async () => {
    const imap = await serverFor(start);
    await imap.deliver(from("before"));
    const app = await appOn(imap);
    const mail = from("dana");
    await imap.deliver(from("lastyear"), { arrivedAt: Date.now() - 365 * DAY });
    await imap.deliver(from("filtered", { headers: { Date: "1 Aug 2002 10:00 +0000" } }), {
      arrivedAt: Date.now() - MINUTE,
    });
    await imap.deliver(from("deleted"), { flags: ["\\Deleted"] });
    await imap.deliver(mail, { flags: ["\\Seen"] });

    await eventually(app.answered).toEqual(addresses("dana", "filtered"));
    await app.mailboxTasksDone();
    expect(app.sentMail().find(({ to }) => to === "dana@example.com").inReplyTo).toBe(mail.messageId);
    expect(await imap.read("Sent")).toMatchObject([{ flags: ["\\Seen"] }, { flags: ["\\Seen"] }]);
    expect((await imap.read("INBOX")).map(({ flags }) => flags)).toEqual([[], [], [], ["\\Deleted"], ["\\Seen"]]);
    expect((await app.conversations("history")).map(({ subject }) => subject)).toEqual([
      "From deleted",
      "From lastyear",
    ]);
  });

  test("after downtime, mail is answered unless a colleague did it meanwhile", async () => {
    const imap = await serverFor(start);
    const app = await appOn(imap);
    await app.stop();
    const handled = from("handled");
    await imap.deliver(handled);
    await imap.deliver(from("waiting"));
    await imap.deliver(answerTo(handled, "handled"), { folder: "Sent" });
    await app.start();

    await eventually(app.answered).toEqual(addresses("waiting"));
    await app.settle();
    expect(app.answered()).toEqual(addresses("waiting"));
  });

  test("a renumbered INBOX answers only the mail that arrived during the change", async () => {
    const imap = await serverFor(start);
    await imap.deliver(from("before"), { arrivedAt: Date.now() - MINUTE });
    const app = await appOn(imap);
    await imap.deliver(from("answered"));
    await eventually(app.answered).toEqual(addresses("answered"));
    imap.goOffline();
    await imap.deliver(from("during"));
    imap.renumber();
    imap.goOnline();

    await eventually(app.answered).toEqual(addresses("answered", "during"));
    await imap.deliver(from("later"));
    await eventually(app.answered).toEqual(addresses("answered", "during", "later"));
  });

  test("history is imported from INBOX and Sent in order, with progress", async () => {
    const imap = await serverFor(start);
    const question = from("old");
    await imap.deliver(from("ancient"), { arrivedAt: Date.now() - 40 * DAY });
    await imap.deliver(question, { arrivedAt: Date.now() - 9 * DAY });
    await imap.deliver(from("recent"), { arrivedAt: Date.now() - DAY });
    await imap.deliver(answerTo(question, "old"), { folder: "Sent", arrivedAt: Date.now() - 8 * DAY });
    const app = await appOn(imap);
    const seen = [];
    await fetchHistory(
      app.store,
      await mailboxById(app.store, app.mailboxId),
      Date.now() - 30 * DAY,
      async (mails, progress) => {
        seen.push(...mails.map(({ direction, history }) => [direction, history]), progress);
      },
    );
    expect(seen).toEqual([["in", true], ["out", true], ["in", true], { done: 3, total: 3 }]);
  });
});

test("an outage shows in health, and mail that came during it is answered afterwards", async () => {
  const imap = await serverFor();
  const app = await appOn(imap);
  imap.goOffline();
  await eventually(app.problem).toBe("server-unreachable");
  await imap.deliver(from("dana"));
  imap.goOnline();
  await eventually(app.answered).toEqual(addresses("dana"));
  expect(await app.problem()).toBeUndefined();
});

test("a migration that stamps all mail as new does not wake mail from before the connection", async () => {
  const imap = await serverFor();
  await imap.deliver(from("before", { headers: { Date: "1 Aug 2020 10:00 +0000" } }), { arrivedAt: Date.now() - DAY });
  const app = await appOn(imap);
  await app.stop();
  await imap.deliver(from("during"));
  imap.renumber("INBOX", OUR_ADDRESS, { restamp: true });
  await app.start();
  await eventually(app.answered).toEqual(addresses("during"));
  expect(await app.conversations("history")).toMatchObject([{ subject: "From before" }]);
});

test("an oversized mail is set aside unfetched, and the next is answered", async () => {
  const imap = await serverFor();
  const app = await appOn(imap);
  await imap.deliver(Buffer.concat([from("huge"), Buffer.alloc(MAX_MAIL_BYTES, "x")]));
  await imap.deliver(from("next"));
  await eventually(app.answered).toEqual(addresses("next"));
  expect(await app.conversations("problem")).toMatchObject([
    { subject: "From huge", problem: { code: "mail-not-fetched" } },
  ]);
  expect(imap.commands.filter((command) => /FETCH 1\b.*BODY.PEEK\[\](?!<)/.test(command))).toEqual([]);
});

/** The watcher alone, at a quick pace, with the subjects or problems of what it hands over. */
async function watcherOn(imap, { store = async () => {}, stallTimeout = MINUTE } = {}) {
  const app = await startApp();
  const servers = {
    imap: { host: "127.0.0.1", port: imap.port, tls: false, user: OUR_ADDRESS },
    smtp: { host: "127.0.0.1", port: app.smtp.port, tls: false, user: "" },
  };
  const { id } = await app.call("connectMailbox", {
    address: "other@shop.example",
    ...servers,
    password: "mailbox secret",
  });
  const batches = [];
  const pace = { poll: 200, pollWithoutIdle: 50, stallTimeout, firstRetry: 5 };
  const receive = async (mails, commit) => {
    await commit(store);
    batches.push(mails.map(({ source, problem }) => problem?.code ?? /^Subject: From (.*)/m.exec(source)[1]));
  };
  const watcher = watchMailbox(app.store, await mailboxById(app.store, id), receive, pace);
  onTestFinished(watcher.stop);
  // A short time-out can also pass on a busy machine, and then it connects again.
  await eventually(watcher.catchUp).toBeUndefined();
  return { watcher, batches, received: () => batches.flat() };
}

test("a connection that goes silent is replaced", async () => {
  const imap = await serverFor();
  const { received } = await watcherOn(imap, { stallTimeout: 1000 });
  imap.stall();
  await imap.deliver(from("dana"));
  await eventually(received).toEqual(["dana"]);
});

test("a server without IDLE is polled, and catching up fails while it is away", async () => {
  const imap = await serverFor(undefined, { without: ["IDLE"] });
  const { watcher, received } = await watcherOn(imap);
  await imap.deliver(from("dana"));
  await eventually(received).toEqual(["dana"]);
  expect(imap.commands).not.toContain("IDLE");
  imap.goOffline();
  await expect(watcher.catchUp()).rejects.toMatchObject({ kind: "unavailable" });
});

test("a mail that the server cannot hand over is set aside, and holds up no other", async () => {
  const imap = await serverFor();
  const { received } = await watcherOn(imap);
  imap.interfere = (command) => (/^UID FETCH (\S*,)?2\b.*BODY/.test(command) ? "NO Cannot read it" : undefined);
  for (const name of ["first", "damaged", "third"]) await imap.deliver(from(name));
  await eventually(received).toEqual(["first", "mail-unfetchable", "third"]);
});

test("a backlog comes in bounded batches, and one that cannot be stored comes again", async () => {
  const imap = await serverFor();
  const names = Array.from({ length: 300 }, (_, number) => `n${number}`);
  for (const name of names) await imap.deliver(from(name), { folder: "Archive" });
  let calls = 0;
  const { batches, received } = await watcherOn(imap, {
    async store() {
      if (++calls === 2) throw new Error("The disk is full");
    },
  });
  await imap.read("Archive");
  await (await imap.client()).messageCopy("1:*", "INBOX");
  await eventually(received).toEqual(names);
  expect(batches.length).toBeGreaterThan(1);
});
