import { describe, expect, test } from "vitest";
import { flowOf } from "../support/app.ts";
import { mailFrom } from "../support/mail.ts";
import { appOn, DRAFTS_A_REPLY, eventually, imapServers, serverFor } from "../support/mailbox.ts";

const MOVE_THEN_LABEL = flowOf({
  move: { kind: "move", folder: "Archive", next: "label" },
  label: { kind: "label", label: "Paid" },
});
const numbered = (count) =>
  Array.from({ length: count }, (_, number) => mailFrom({ from: `n${number}@example.com`, subject: `No. ${number}` }));
const kept = async (imap, folder) => (await imap.read(folder)).filter(({ flags }) => !flags.includes("\\Deleted"));
const summary = async (imap, folder) =>
  (await kept(imap, folder)).map(({ text, flags }) => [/^Subject: (.*)/m.exec(text)[1], ...flags].join(" ")).sort();
const paid = (...numbers) => numbers.map((number) => `No. ${number} Paid`).sort();

/** The mails arrive while Sortroom is stopped, so that their changes are all waiting at once. */
async function backlog(imap, mails, options = { flow: MOVE_THEN_LABEL }) {
  const app = await appOn(imap, options);
  await app.stop();
  for (const mail of mails) await imap.deliver(mail);
  return app;
}

/** Starts the app, and stops it once the mails are stored and the server has met `command`, answering with `fault`. */
async function crashAt(app, imap, command, fault) {
  let met = false;
  imap.interfere = (line) => {
    if (met) return /^(SELECT|UID (MOVE|COPY|STORE|EXPUNGE))/.test(line) ? "NO [UNAVAILABLE] Not now" : undefined;
    met = line.startsWith(command);
    return met ? fault : undefined;
  };
  await app.start();
  await eventually(() => met).toBe(true);
  await app.stop();
  // A command that was still on its way must not get through.
  imap.hangUp();
  imap.interfere = () => undefined;
}

async function finish(app, count) {
  await app.start();
  await eventually(async () => (await app.call("listMessages", { limit: 1 })).total).toBeGreaterThanOrEqual(count);
  await app.mailboxTasksDone();
}

describe.each(imapServers("Changes by sets of UIDs"))("with %s", (_name, start) => {
  test("without MOVE and UIDPLUS, 30 mails are moved, found again and labelled", async () => {
    const imap = await serverFor(start, { without: ["MOVE", "UIDPLUS"] });
    await imap.deliver(mailFrom({ subject: "Theirs" }), { folder: "Archive" });
    await finish(await backlog(imap, numbered(30)), 30);
    expect(await summary(imap, "Archive")).toEqual([...paid(...Array(30).keys()), "Theirs"]);
    expect(await kept(imap, "INBOX")).toEqual([]);
  });
});

test("120 mails are moved and labelled in two sets", async () => {
  const imap = await serverFor();
  await finish(await backlog(imap, numbered(120)), 120);
  expect(await summary(imap, "Archive")).toEqual(paid(...Array(120).keys()));
  const changes = imap.commands.flatMap((command) => /^UID (MOVE|STORE)/.exec(command)?.[1] ?? []);
  expect(changes).toEqual(["MOVE", "MOVE", "STORE", "STORE"]);
});

test("a mail that the server will not move fails alone", async () => {
  const imap = await serverFor();
  const app = await backlog(imap, numbered(5));
  imap.interfere = (command) => (/^UID MOVE [\d,]*3/.test(command) ? "NO Damaged" : undefined);
  await finish(app, 5);
  expect(await summary(imap, "Archive")).toEqual(paid(0, 1, 3, 4));
  expect(await summary(imap, "INBOX")).toEqual(paid(2));
  expect(await app.conversations("problem")).toMatchObject([{ subject: "No. 2", problem: { code: "change-refused" } }]);
});

test.each([
  ["UID MOVE", []],
  ["UID COPY", ["MOVE"]],
  ["UID STORE", ["MOVE", "UIDPLUS"]],
])("after a crash at %s without %j, each mail is there once, and labelled", async (command, without) => {
  const imap = await serverFor(undefined, { without });
  const app = await backlog(imap, numbered(3));
  await crashAt(app, imap, command, "DROP");
  await finish(app, 3);
  expect(await summary(imap, "Archive")).toEqual(paid(0, 1, 2));
  expect(await kept(imap, "INBOX")).toEqual([]);
});

test("after a renumbering, neither a mail with an old UID nor a namesake is touched", async () => {
  const imap = await serverFor();
  const mails = numbered(4);
  const app = await backlog(imap, mails);
  await crashAt(app, imap, "UID MOVE", "NO [UNAVAILABLE] Not now");
  // A person deletes the first. Both it and the second get a namesake in INBOX, and the first one in Archive too.
  await imap.read("INBOX");
  await (await imap.client()).messageDelete([1], { uid: true });
  const namesake = (of) => mailFrom({ subject: `Like ${of}`, messageId: mails[of].messageId });
  for (const of of [0, 1]) await imap.deliver(namesake(of), { arrivedAt: Date.UTC(2020) });
  await imap.deliver(namesake(0), { folder: "Archive" });
  imap.renumber();
  await finish(app, 4);
  expect(await summary(imap, "Archive")).toEqual(["Like 0", ...paid(1, 2, 3)]);
  expect(await summary(imap, "INBOX")).toEqual(["Like 0", "Like 1"]);
});

test("Sent copies go to Sent while other mail is being labelled", async () => {
  const imap = await serverFor();
  const flow = flowOf({
    reply: { kind: "reply", template: "We have it.", send: "automatic", next: "label" },
    label: { kind: "label", label: "Paid" },
  });
  const app = await backlog(imap, numbered(3), { flow });
  await app.start();
  await eventually(app.answered).toHaveLength(3);
  await app.mailboxTasksDone();
  expect(await summary(imap, "INBOX")).toEqual(paid(0, 1, 2));
  expect(await imap.read("Sent")).toHaveLength(3);
});

test("drafts approved together lose their copies in one command, after the server was asked again", async () => {
  const imap = await serverFor();
  const app = await backlog(imap, numbered(4), { flow: DRAFTS_A_REPLY, settings: { mirrorDrafts: true } });
  await app.start();
  await eventually(() => imap.read("Drafts")).toHaveLength(4);
  const drafts = await app.pendingDrafts();
  imap.commands.length = 0;
  await app.store.transaction(async () => {
    for (const draft of drafts) await app.approve(draft);
  });
  await eventually(app.answered).toHaveLength(4);
  const asked = imap.commands.flatMap((command) => /^UID (SEARCH.*ANSWERED|EXPUNGE)/.exec(command)?.[1] ?? []);
  expect(asked[0]).toContain("ANSWERED");
  expect(asked.filter((name) => name === "EXPUNGE")).toHaveLength(1);
  expect(await imap.read("Drafts")).toEqual([]);
});
