import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DAY } from "#platform/base/time.ts";
import { writeBackup } from "#platform/db/backup/write.ts";
import { flowOf, startApp } from "../support/app.ts";
import { mailFrom } from "../support/mail.ts";
import { scratchFolder } from "../support/scratch.ts";
import { endWaits } from "../support/timers.ts";

const acknowledge = { kind: "reply", template: "We have your mail.", send: "automatic" };
const JUG = { subject: "Cracked jug", text: "The jug came with a crack.\nWhat now?" };
const FOOTER = "\n\nChecked for viruses by Gatekeeper 4.";

async function answered(first = JUG, steps = { acknowledge }) {
  const app = await startApp({ flow: flowOf(steps) });
  const mail = await app.receive(first);
  await app.settle();
  return { app, mail };
}

async function afterMore(app, mail, how = {}) {
  await app.receive(mail, how);
  await app.settle();
  return { sent: app.sentMail().length, places: (await app.conversations()).map(({ place }) => place) };
}

describe("the same mail, changed on its way", () => {
  const dated = { ...JUG, messageId: "<jug@example.com>", headers: { Date: "Mon, 4 Jan 2021 10:00:00 +0000" } };

  test.each([
    ["a footer", { text: JUG.text + FOOTER }],
    ["a banner and a tag", { subject: `[EXTERNAL] ${JUG.subject}`, text: `Outside mail, take care.\n\n${JUG.text}` }],
    ["other line breaks", { text: JUG.text.replace("\n", " ") + FOOTER }],
    ["a rewritten link", { text: `${JUG.text} https://safe.example/?to=a` }, { text: `${JUG.text} https://a.example` }],
  ])("with %s is kept, and not answered again", async (_change, change, original = {}) => {
    const { app } = await answered({ ...dated, ...original });
    expect(await afterMore(app, { ...dated, ...change })).toEqual({ sent: 1, places: ["done"] });
    expect(await app.call("listMessages")).toMatchObject({ total: 2 });
  });

  test("is answered once when both come in one batch, or in two mailboxes", async () => {
    const { app } = await answered([{ ...dated, text: JUG.text + FOOTER }, dated]);
    expect(app.sentMail()).toHaveLength(1);
    const mailboxId = await app.addMailbox("sales@shop.example");
    expect(await afterMore(app, dated, { mailboxId })).toEqual({ sent: 1, places: ["done", "done"] });
  });

  test("goes to a person when each copy has words of its own", async () => {
    const { app } = await answered({ ...dated, text: `${JUG.text}\n\nVia North.` });
    const other = { ...dated, text: `${JUG.text}\n\nVia South.` };
    expect(await afterMore(app, other)).toEqual({ sent: 1, places: ["person", "done"] });
  });

  test("is not another person's mail, or another text, under the same Message-ID", async () => {
    const { app } = await answered(dated);
    const others = [
      { ...dated, from: "emil@example.com" },
      { ...dated, text: "And the lid is missing." },
    ];
    expect(await afterMore(app, others)).toMatchObject({ sent: 3 });
  });
});

describe("mail with no thread headers", () => {
  test.each([
    ["Re:", { subject: "Re: Cracked jug", text: "It is at the handle." }],
    ["another language's label and a tag", { subject: "[EXT] AW: cracked  jug", text: "It is at the handle." }],
    ["Re: and headers that name nothing of ours", { subject: "Re: Cracked jug", inReplyTo: "<lost@example.com>" }],
    ["the same words again", { ...JUG, text: JUG.text + FOOTER }],
  ])("joins its conversation by %s, and goes to a person", async (_how, more) => {
    const { app } = await answered();
    expect(await afterMore(app, more)).toEqual({ sent: 1, places: ["person"] });
  });

  test("gets one draft when it comes in the same batch", async () => {
    const { app } = await answered([JUG, { subject: "Re: Cracked jug", text: "It is at the handle." }]);
    expect(await app.conversations()).toMatchObject([{ drafts: { length: 1 }, unanswered: { length: 2 } }]);
  });

  test.each([
    ["another sender", { from: "emil@example.com", subject: "Re: Cracked jug" }, {}],
    [
      "a borrowed Reply-To",
      { from: "emil@example.com", subject: "Re: Cracked jug", headers: { "Reply-To": "dana@example.com" } },
      {},
    ],
    ["a new question under an old subject", { subject: "Cracked jug", text: "Do you sell glue?" }, {}],
    ["a long silence", { subject: "Re: Cracked jug" }, { receivedAt: Date.now() + 60 * DAY }],
  ])("starts a new one after %s", async (_why, more, how) => {
    const { app } = await answered();
    await afterMore(app, more, how);
    expect(await app.conversations()).toMatchObject(Array(2).fill({ drafts: { length: 1 } }));
  });
});

describe("a reminder", () => {
  const reminding = (send = "automatic") => ({
    acknowledge: { ...acknowledge, next: "wait" },
    wait: { kind: "wait", amount: 3, next: "remind" },
    remind: { kind: "reply", template: "Are you still there?", send },
  });
  const FRESH = { subject: "Photo", text: "Here is the photo." };
  const reminderOf = async (app) =>
    (await app.drafts()).find(({ step, subject }) => step === "remind" && subject.includes(JUG.subject));
  const HELD = { status: "pending", problem: { code: "hold-written-since" } };

  test("goes when nobody but a robot has written", async () => {
    const { app } = await answered(JUG, reminding());
    await app.receive({ subject: "Away", headers: { "Auto-Submitted": "auto-replied" } });
    await endWaits(app);
    expect(await reminderOf(app)).toMatchObject({ status: "sent" });
  });

  test.each(["automatic", "after-approval"])("set to %s is held when they wrote a fresh mail", async (send) => {
    const { app } = await answered(JUG, reminding(send));
    await app.receive(FRESH);
    await endWaits(app);
    expect(await reminderOf(app)).toMatchObject(HELD);
  });

  test("is held when they wrote to another of our mailboxes", async () => {
    const { app } = await answered(JUG, reminding());
    await app.receive(FRESH, { mailboxId: await app.addMailbox("sales@shop.example") });
    await endWaits(app);
    expect(await reminderOf(app)).toMatchObject(HELD);
  });

  test("is held when the fresh mail is found just before sending", async () => {
    const { app } = await answered(JUG, reminding());
    app.arriveUnnoticed(FRESH);
    await endWaits(app);
    expect(await reminderOf(app)).toMatchObject(HELD);
  });
});

describe("somebody else on the thread", () => {
  const copied = { ...JUG, headers: { Cc: "Emil <emil@example.com>" } };
  const from = (address, { messageId }) => ({ from: address, subject: "Re: Cracked jug", inReplyTo: messageId });

  test("who was in Cc is linked and shown to a person, in a conversation of their own", async () => {
    const { app, mail } = await answered(copied);
    const his = await app.receive(from("emil@example.com", mail));
    expect(await afterMore(app, { ...from("emil@example.com", his), text: "More." })).toMatchObject({ sent: 1 });
    const [emil, dana] = await app.conversations();
    expect(emil).toMatchObject({ address: "emil@example.com", linked: [{ id: dana.id }], place: "person" });
    expect(emil).toMatchObject({ handOver: { code: "joined-thread" }, messages: { length: 2 }, drafts: [] });
  });

  test("is linked within one batch too", async () => {
    const first = mailFrom(copied);
    const { app } = await answered([first, from("emil@example.com", first)]);
    expect(app.sentMail()).toMatchObject([{ to: "dana@example.com" }]);
  });

  test("who only knows the Message-ID is not linked", async () => {
    const { app, mail } = await answered(copied);
    await app.receive(from("mallory@example.com", mail));
    expect((await app.conversations()).map(({ linked }) => linked)).toEqual([[], []]);
  });

  test("who answers our forward gets no acknowledgement", async () => {
    const { app } = await answered(JUG, {
      pass: { kind: "forward", to: "potter@kiln.example", send: "automatic", next: "acknowledge" },
      acknowledge,
    });
    expect(await afterMore(app, from("potter@kiln.example", app.sentMail()[0]))).toEqual({
      sent: 2,
      places: ["person", "done"],
    });
  });
});

describe("a forwarded mail", () => {
  const forwarded = (from) => ({
    from,
    subject: "Fwd: Cracked jug",
    text: "For you.\n\n---------- Forwarded message ---------\nFrom: Dana Reed <dana@example.com>\nDate: Mon, 4 Jan 2021\nSubject: Cracked jug\nTo: <petr@shop.example>\n\nThe jug came with a crack.",
  });

  test("from a colleague gets no draft, and goes to a person", async () => {
    const { app } = await answered(forwarded("petr@shop.example"));
    expect(await app.conversations()).toMatchObject([{ drafts: [], handOver: { code: "colleague-forward" } }]);
  });

  test("from a customer is answered like any other", async () => {
    const { app } = await answered(forwarded("emil@example.com"));
    expect(app.sentMail()).toMatchObject([{ to: "emil@example.com" }]);
  });
});

test("after a restore, a draft that was only pending says that it may have gone since", async () => {
  const flow = flowOf({ acknowledge: { ...acknowledge, send: "after-approval" } });
  const old = await startApp({ flow });
  await old.receive(JUG);
  const backup = join(scratchFolder(), "shop.backup");
  await writeBackup(old.store.config, backup);
  const receivedAt = Date.now();

  const app = await startApp({ flow, backup });
  await app.receive({ from: "gap@example.com" }, { receivedAt });
  await app.receive({ from: "new@example.com" }, { receivedAt: Date.now() + 1 });
  expect((await app.pendingDrafts()).map(({ problem }) => problem?.code)).toEqual([
    "hold-restored",
    "hold-restored",
    undefined,
  ]);
});
