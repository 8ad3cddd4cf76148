import { describe, expect, test } from "vitest";
import { drafts } from "#core/outbox/schema.ts";
import { mailboxTasks } from "#core/runs/schema.ts";
import { MINUTE } from "#platform/base/time.ts";
import { flowOf } from "../support/app.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import {
  appOn,
  connectAnother,
  DRAFTS_A_REPLY,
  eventually,
  imapServers,
  poseAs,
  serverFor,
  wrongClock,
} from "../support/mailbox.ts";

const SALES = "sales@shop.example";
const ANSWERED = ["\\Answered"];

async function flagAnswered(imap, { folder = "INBOX", user = undefined } = {}) {
  await imap.read(folder, user);
  await (await imap.client(user)).messageFlagsAdd("1", ANSWERED);
}

/** The in-process server sends no notice of a changed flag, so only asking finds it. */
async function withDraft({ start = undefined, flow = DRAFTS_A_REPLY } = {}) {
  const imap = await serverFor(start);
  const app = await appOn(imap, { flow });
  await imap.deliver(mailFrom());
  await eventually(app.pendingDrafts).toHaveLength(1);
  await app.synced();
  return { imap, app, draft: (await app.pendingDrafts())[0] };
}

describe.each(imapServers("The answered flag"))("with %s", (_name, start) => {
  test("mail that arrives flagged as answered gets no reply", async () => {
    const imap = await serverFor(start);
    const app = await appOn(imap);
    await app.stop();
    await imap.deliver(mailFrom({ from: "handled@example.com" }), { flags: ANSWERED });
    await imap.deliver(mailFrom({ from: "waiting@example.com" }));
    await app.start();
    await eventually(() => app.conversations("done")).toHaveLength(2);
    expect(app.answered()).toEqual(["waiting@example.com"]);
  });

  test("a flag set later withdraws the draft, once: a reply after reopening leaves", async () => {
    const { imap, app, draft } = await withDraft({ start });
    const id = draft.conversationId;
    await app.stop();
    await flagAnswered(imap);
    await app.start();
    await eventually(() => app.drafts()).toMatchObject([{ status: "stale", problem: { code: "stale-flagged" } }]);
    expect(await app.conversations("done")).toHaveLength(1);

    await app.call("reopenConversation", { id });
    await app.restart();
    await app.approve(await app.call("writeReply", { id, text: "One more thing." }));
    await eventually(app.answered).toHaveLength(1);
  });
});

test.each([
  ["INBOX", DRAFTS_A_REPLY],
  ["Archive", flowOf({ file: { kind: "move", folder: "Archive", next: "reply" }, ...DRAFTS_A_REPLY.steps })],
])("the flag is asked for just before sending, in %s", async (folder, flow) => {
  const { imap, app, draft } = await withDraft({ flow });
  await app.mailboxTasksDone();
  await flagAnswered(imap, { folder });
  await app.approve(draft);
  await app.settle();
  expect(app.answered()).toEqual([]);
  expect(await app.drafts("stale")).toHaveLength(1);
});

test("a flag on an earlier mail does not settle what they wrote since", async () => {
  const imap = await serverFor();
  const app = await appOn(imap, { flow: DRAFTS_A_REPLY });
  const first = mailFrom();
  await imap.deliver(first, { flags: ANSWERED });
  await eventually(() => app.conversations("done")).toHaveLength(1);
  await imap.deliver(mailFrom({ inReplyTo: first.messageId, text: "And the lid?" }));
  await eventually(app.pendingDrafts).toHaveLength(1);
  await app.restart();
  await app.approve((await app.pendingDrafts())[0]);
  await eventually(app.answered).toHaveLength(1);
});

describe("a mail to two of our mailboxes", () => {
  /** The second mailbox's server has no IDLE, so it learns nothing until it is asked. */
  async function toBoth(to = `${OUR_ADDRESS}, ${SALES}`) {
    const [first, second] = [await serverFor(), await serverFor(undefined, { without: ["IDLE"] })];
    const app = await appOn(first, { flow: DRAFTS_A_REPLY });
    await connectAnother(app, second, SALES);
    const mail = mailFrom({ to });
    await first.deliver(mail);
    await eventually(app.pendingDrafts).toHaveLength(1);
    await second.deliver(mail, { user: SALES });
    await app.restart();
    await eventually(() => app.conversations()).toHaveLength(2);
    await app.synced();
    const reply = mailFrom({ from: SALES, to: "dana@example.com", inReplyTo: mail.messageId });
    const answerThere = () => second.deliver(reply, { user: SALES, folder: "Sent" });
    return { app, first, second, answerThere, draft: (await app.pendingDrafts())[0] };
  }

  test.each([
    ["is in Sent", undefined, ({ answerThere }) => answerThere()],
    ["is in Sent, and it was only in Bcc", OUR_ADDRESS, ({ answerThere }) => answerThere()],
    ["left only the flag", undefined, ({ second }) => flagAnswered(second, { user: SALES })],
  ])("is not answered by the first when the second's reply %s", async (_how, to, answer) => {
    const stage = await toBoth(to);
    await answer(stage);
    await stage.app.approve(stage.draft);
    await stage.app.settle();
    expect(stage.app.answered()).toEqual([]);
    expect(await stage.app.drafts()).toMatchObject([{ status: "stale", problem: { code: "stale-other-mailbox" } }]);
  });

  test("is answered once the second has been asked", async () => {
    const { app, draft } = await toBoth();
    await app.approve(draft);
    await eventually(app.answered).toEqual(["dana@example.com"]);
  });

  test("waits while the second is down, is then held once with the reason, and holds up no other reply", async () => {
    const { app, first, second, draft } = await toBoth();
    await first.deliver(mailFrom({ from: "eva@example.com" }));
    await eventually(app.pendingDrafts).toHaveLength(2);
    second.goOffline();
    for (const pending of await app.pendingDrafts()) await app.approve(pending);
    await eventually(app.answered).toEqual(["eva@example.com"]);
    expect(await app.drafts("approved")).toMatchObject([{ id: draft.id, problem: { code: "send-awaits-mailbox" } }]);

    await app.store.db.update(drafts).set({ attempts: 3 });
    await eventually(app.pendingDrafts).toMatchObject([
      { problem: { code: "hold-other-mailbox", message: expect.stringContaining(SALES) } },
    ]);
    await app.approve(draft);
    await eventually(app.answered).toHaveLength(2);
  });
});

describe("a provider that should file its own Sent copy", () => {
  test.each([
    ["gets ours when it files none", undefined],
    ["gets no second when it files late", (text) => text],
    [
      "gets no second under its own Message-ID",
      (text) => text.replace(/^Message-ID: .*/m, "Message-ID: <x@y.example>"),
    ],
  ])("%s", async (_title, providersCopy) => {
    poseAs("microsoft");
    const clock = wrongClock(0);
    const imap = await serverFor();
    const app = await appOn(imap, { settings: { whenSettled: "mark-read" } });
    await imap.deliver(mailFrom());
    // This later task has been done, and the copy's has not.
    await eventually(() => imap.read("INBOX")).toMatchObject([{ flags: ["\\Seen"] }]);
    expect(await imap.read("Sent")).toEqual([]);
    if (providersCopy) await imap.deliver(providersCopy(String(app.sentMail()[0].source)), { folder: "Sent" });

    clock.offset = 3 * MINUTE;
    await app.restart();
    await eventually(() => app.store.db.select().from(mailboxTasks)).toEqual([]);
    expect(await imap.read("Sent")).toHaveLength(1);
  });
});
