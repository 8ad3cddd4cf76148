import { expect, onTestFinished, test } from "vitest";
import { runs } from "#core/runs/schema.ts";
import { saveCorrection } from "#features/evals/cases.ts";
import { flowOf, PERSON, startApp } from "../support/app.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { appOn, serverFor } from "../support/mailbox.ts";
import { sortingInto, startModelServer } from "../support/model-server.ts";
import { upload } from "../support/tables.ts";

const sorting = (refund = {}, hours = {}) =>
  flowOf({
    sort: {
      kind: "classify",
      categories: {
        refund: { description: "Money back", next: "tell", ...refund },
        hours: { description: "Opening hours", ...hours },
      },
    },
    tell: { kind: "reply", template: "We are on it.", send: "automatic" },
  });

async function replay(app, definition, input = {}) {
  const id = app.flowId;
  await app.call("saveFlowDraft", { id, base: (await app.call("getFlow", { id })).revision, definition });
  await app.call("startReplay", { id, ...input });
  await app.settle();
  return app.call("getReplay", { id });
}

const mbox = (mails) => mails.map((mail) => `From x Mon Mar 16 10:00:00 2026\n${mailFrom(mail)}\n`).join("");

test("imported history triggers nothing, and a replay shows which of it would change route", async () => {
  const app = await startApp({ flow: sorting({ keywords: ["refund"] }) });
  const file = mbox([
    { subject: "Refund please" },
    { subject: "Vrácení peněz", from: "petr@example.cz" },
    ...Array.from({ length: 120 }, (_, at) => ({ subject: `Hello ${at}` })),
    { subject: "Re: Refund please", from: OUR_ADDRESS, to: "dana@example.com" },
  ]);
  for (const _twice of [1, 2]) await upload(app, "uploadHistory", { mailboxId: app.mailboxId }, file);
  expect((await app.call("listHistoryImports")).items).toMatchObject([{ status: "done", mails: 123, share: 1 }]);

  expect(await replay(app, sorting({ keywords: ["refund", "vraceni"] }))).toMatchObject({
    status: "done",
    total: 122,
    changedCount: 1,
    changed: [
      {
        mail: { subject: "Vrácení peněz" },
        before: { outcome: "person" },
        after: { path: ["sort", "tell"], outcome: "send" },
      },
    ],
    before: { rungs: { rule: 1, person: 121 } },
    after: { rungs: { rule: 2, person: 120 }, cost: 0 },
  });
  expect([await app.drafts(), app.sentMail()]).toEqual([[], []]);
  await expect(upload(app, "uploadHistory", { mailboxId: app.mailboxId }, "a,b\n1,2")).rejects.toThrow("holds no mail");
});

test("recorded answers are reused while the question is the same, and new calls wait for a person's yes", async () => {
  const model = await startModelServer(({ user }) => sortingInto(user.includes("money") ? "refund" : "hours"));
  onTestFinished(model.stop);
  const app = await startApp({ flow: sorting(), env: { ...model.env, SORTROOM_LEARNING: "off" } });
  await app.receive([{ text: "My money" }, { text: "Open on Sunday?" }, { text: "Open today?" }]);
  await app.settle();

  expect(await replay(app, sorting({}, { keywords: ["sunday"], next: "tell" }))).toMatchObject({
    changedCount: 2,
    neededCalls: 0,
    reusedAnswers: 3,
    before: { calls: 3 },
    after: { calls: 2, rungs: { rule: 1, model: 2 } },
  });
  const reworded = sorting({ description: "Wants money back" });
  expect(await replay(app, reworded)).toMatchObject({
    changedCount: 0,
    neededCalls: 3,
    after: { outcomes: { unknown: 3 } },
  });
  await expect(
    app.call("startReplay", { id: app.flowId, allowedCalls: 3 }, { ...PERSON, kind: "assistant" }),
  ).rejects.toThrow("Only a person");
  expect(model.requests).toHaveLength(3);

  expect(await replay(app, reworded, { allowedCalls: 2 })).toMatchObject({ spent: { calls: 2 }, neededCalls: 1 });
  expect(await replay(app, reworded, { allowedCalls: 9 })).toMatchObject({
    spent: { calls: 1 },
    neededCalls: 0,
    changedCount: 0,
  });
  expect(model.requests).toHaveLength(6);
});

test("a replay names the past corrections that the draft would get wrong", async () => {
  const app = await startApp({ flow: sorting(), env: { SORTROOM_LEARNING: "off" } });
  await app.receive({ subject: "Can I bring a refund in on Sunday?" });
  const [run] = await app.store.db.select().from(runs);
  await saveCorrection(app.store, { run, category: "hours", author: PERSON });

  expect(await replay(app, sorting({}, { keywords: ["sunday"] }))).toMatchObject({ correctionsChecked: 1, wrong: [] });
  expect((await replay(app, sorting({ keywords: ["refund"] }))).wrong).toMatchObject([
    { expected: "hours", got: "refund" },
  ]);
});

test("history is imported from the mail server for the days asked, and nobody is answered", async () => {
  const imap = await serverFor();
  const daysAgo = (days) => ({ arrivedAt: Date.now() - days * 86_400_000 });
  await imap.deliver(mailFrom({ subject: "Last year" }), daysAgo(400));
  await imap.deliver(mailFrom({ subject: "Last week" }), daysAgo(7));
  const app = await appOn(imap);
  await app.call("importHistory", { mailboxId: app.mailboxId, days: 30 });
  await app.settle();
  expect((await app.call("listHistoryImports")).items).toMatchObject([{ status: "done", mails: 1 }]);
  expect((await app.call("listTrialMails", { id: app.flowId })).items).toMatchObject([{ subject: "Last week" }]);
  expect(await app.drafts()).toEqual([]);
});
