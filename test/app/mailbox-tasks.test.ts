import { describe, expect, test } from "vitest";
import { flowOf } from "../support/app.ts";
import { lacksDovecot, startDovecot } from "../support/dovecot.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { appOn, DRAFTS_A_REPLY, eventually, imapServers, serverFor } from "../support/mailbox.ts";

const FILES_IT = flowOf({
  move: { kind: "move", folder: "Účetnictví/Faktury", next: "label" },
  label: { kind: "label", label: "K úhradě", next: "read" },
  read: { kind: "mark-read" },
});
const kept = (mails) => mails.filter(({ flags }) => !flags.includes("\\Deleted"));

describe.each(imapServers("Changes on the mail server"))("with %s", (_name, start) => {
  test.each([[[]], [["MOVE"]], [["MOVE", "UIDPLUS"]]])(
    "mail is moved, labelled and marked read without %j",
    async (without) => {
      const imap = await serverFor(start, { without });
      await imap.deliver(mailFrom({ subject: "Somebody else's" }), { flags: ["\\Deleted"] });
      const app = await appOn(imap, { flow: FILES_IT });
      await imap.deliver(mailFrom({ subject: "Invoice" }));
      await eventually(() => app.conversations("done")).toHaveLength(1);
      await app.mailboxTasksDone();

      const filed = await imap.read("Účetnictví/Faktury");
      expect(filed.map(({ flags }) => flags.sort())).toEqual([["K_uhrade", "\\Seen"]]);
      const inbox = await imap.read("INBOX");
      expect(kept(inbox)).toEqual([]);
      expect(inbox[0].text).toContain("Somebody else's");
    },
  );

  test("an unclear send that a person says has arrived is filed in Sent, as it left", async () => {
    const imap = await serverFor(start);
    const app = await appOn(imap);
    app.smtp.faults.push("drop-after-dot");
    await imap.deliver(mailFrom());
    await eventually(() => app.drafts()).toMatchObject([{ status: "unknown" }]);
    const [{ id, revision }] = await app.drafts();
    await app.call("markDraftSent", { id, revision });
    await app.mailboxTasksDone();
    const [messageId] = /^Message-ID: .*/im.exec(String(app.sentMail()[0].source));
    expect(await imap.read("Sent")).toMatchObject([{ text: expect.stringContaining(messageId) }]);
  });

  test("a waiting draft shows in Czech-named Drafts, follows edits, and leaves before it is sent", async () => {
    const imap = await serverFor(start, { folders: { Odeslané: "", Koncepty: "", Archiv: "" } });
    const app = await appOn(imap, { flow: DRAFTS_A_REPLY, settings: { mirrorDrafts: true, whenSettled: "archive" } });
    await imap.deliver(mailFrom());
    await eventually(() => imap.read("Koncepty")).toMatchObject([{ text: expect.stringContaining("We have it.") }]);
    const [draft] = await app.pendingDrafts();
    await app.call("editDraft", { id: draft.id, revision: draft.revision, text: "Edited." });
    await eventually(() => imap.read("Koncepty")).toMatchObject([{ text: expect.stringContaining("Edited.") }]);
    expect(await imap.read("INBOX")).toHaveLength(1);

    await app.approve((await app.pendingDrafts())[0]);
    await eventually(app.answered).toHaveLength(1);
    expect(await imap.read("Koncepty")).toEqual([]);
    await eventually(() => imap.read("Archiv")).toHaveLength(1);
    await app.mailboxTasksDone();
    expect(await imap.read("Odeslané")).toHaveLength(1);
    expect(await imap.read("INBOX")).toEqual([]);
  });
});

async function mirroredDraft(options = {}) {
  const imap = await serverFor(undefined, options);
  const app = await appOn(imap, { flow: DRAFTS_A_REPLY, settings: { mirrorDrafts: true, whenSettled: "mark-read" } });
  const mail = mailFrom();
  await imap.deliver(mail);
  await eventually(() => imap.read("Drafts")).toHaveLength(1);
  const [[draft], [mirror]] = [await app.pendingDrafts(), await imap.read("Drafts")];
  const removeMirror = async () => (await imap.client()).messageDelete([mirror.uid], { uid: true });
  return { imap, app, mail, draft, mirror, removeMirror };
}

test.each([
  ["replaces", true],
  ["stands beside", false],
])("a draft is held once when a person's edit %s its copy", async (_how, replaces) => {
  const { imap, app, draft, mirror, removeMirror } = await mirroredDraft();
  await imap.deliver(mirror.text.replace("We have it.", "My own words."), { folder: "Drafts" });
  if (replaces) await removeMirror();
  await app.approve(draft);
  await eventually(app.pendingDrafts).toMatchObject([{ problem: { code: "hold-mirror" } }]);
  expect(app.answered()).toEqual([]);

  await app.approve((await app.pendingDrafts())[0]);
  await eventually(app.answered).toHaveLength(1);
  await app.mailboxTasksDone();
  expect(await imap.read("Drafts")).toMatchObject([{ text: expect.stringContaining("My own words.") }]);
});

test("sending the copy from another program settles the draft, and the mail is marked read", async () => {
  const { imap, app, mirror, removeMirror } = await mirroredDraft();
  await removeMirror();
  await imap.deliver(mirror.text, { folder: "Sent" });
  await eventually(() => app.drafts("stale")).toHaveLength(1);
  await eventually(() => imap.read("INBOX")).toMatchObject([{ flags: ["\\Seen"] }]);
  expect(app.answered()).toEqual([]);
  expect(await imap.read("Drafts")).toEqual([]);
});

test("without UIDPLUS a stale copy is only flagged, so that nothing of a person's is expunged", async () => {
  const { imap, mail } = await mirroredDraft({ without: ["UIDPLUS", "MOVE"] });
  await imap.deliver(mailFrom({ from: OUR_ADDRESS, to: "dana@example.com", inReplyTo: mail.messageId }), {
    folder: "Sent",
  });
  await eventually(async () => kept(await imap.read("Drafts"))).toEqual([]);
  expect(imap.commands.filter((command) => /EXPUNGE|CLOSE/.test(command))).toEqual([]);
});

test("a Sent copy that got through just before the line broke is not filed again", async () => {
  const imap = await serverFor();
  const app = await appOn(imap);
  const faults = ["DROP"];
  imap.interfere = (command) => (command.startsWith("APPEND Sent") ? faults.shift() : undefined);
  await imap.deliver(mailFrom());
  await eventually(() => faults).toEqual([]);
  await app.restart();
  await app.mailboxTasksDone();
  expect(await imap.read("Sent")).toHaveLength(1);
});

test("no copy is added where the server filed its own", async () => {
  const imap = await serverFor();
  const app = await appOn(imap);
  // The copy is there before the server says that it took the mail.
  app.smtp.onMail = ({ source }) => imap.deliver(source, { folder: "Sent" });
  await imap.deliver(mailFrom());
  await eventually(app.answered).toHaveLength(1);
  await app.mailboxTasksDone();
  expect(await imap.read("Sent")).toHaveLength(1);
  expect(imap.commands.filter((command) => command.startsWith("APPEND Sent"))).toHaveLength(1);
});

test("a mailbox with no Sent folder gets one with its first reply", async () => {
  const imap = await serverFor(undefined, { folders: {} });
  const app = await appOn(imap);
  expect(imap.commands.filter((command) => command.startsWith("CREATE"))).toEqual([]);
  await imap.deliver(mailFrom());
  await eventually(app.answered).toHaveLength(1);
  await app.mailboxTasksDone();
  expect(await imap.read("Sent")).toHaveLength(1);
});

test("a copy that was made before the line broke is not made again", async () => {
  const imap = await serverFor(undefined, { without: ["MOVE"] });
  await appOn(imap, { flow: flowOf({ move: { kind: "move", folder: "archive" } }) });
  const faults = ["DROP"];
  imap.interfere = (command) => (command.startsWith("UID COPY") ? faults.shift() : undefined);
  await imap.deliver(mailFrom());
  await eventually(() => imap.read("INBOX")).toEqual([]);
  expect(await imap.read("Archive")).toHaveLength(1);
});

test("changes that the server will not make show on their conversations", async () => {
  const imap = await serverFor(undefined, { keywords: false });
  const categories = { a: { keywords: ["label"], next: "label" }, b: { keywords: ["move"], next: "move" } };
  const flow = flowOf({
    sort: { kind: "classify", categories },
    label: { kind: "label", label: "x" },
    move: { kind: "move", folder: "Archive" },
  });
  const app = await appOn(imap, { flow });
  imap.interfere = (command) => (command.startsWith("UID MOVE") ? "NO [OVERQUOTA] Mailbox is full" : undefined);
  for (const subject of ["label", "move"]) await imap.deliver(mailFrom({ subject }));
  const codes = async () => (await app.conversations("problem")).map(({ problem }) => problem.code).sort();
  await eventually(codes).toEqual(["change-refused", "labels-unsupported"]);
});

test.skipIf(lacksDovecot("Filing many Sent copies"))("a backlog's replies are each filed in Sent once", async () => {
  const imap = await serverFor(startDovecot);
  const app = await appOn(imap);
  await app.stop();
  for (let number = 0; number < 60; number++) await imap.deliver(mailFrom({ from: `n${number}@example.com` }));
  await app.start();
  await eventually(app.answered).toHaveLength(60);
  await app.mailboxTasksDone();
  const filed = await imap.read("Sent");
  expect(filed.map(({ text }) => text.trim()).sort()).toEqual(
    app
      .sentMail()
      .map(({ source }) => String(source).trim())
      .sort(),
  );
  expect(filed.filter(({ flags }) => !flags.includes("\\Seen"))).toEqual([]);
});
