import { expect, test } from "vitest";
import { onOlderVersions } from "#core/runs/older-versions.ts";
import { publishFlow } from "#features/flows/publish.ts";
import { flowOf, PERSON, startApp } from "../support/app.ts";
import { endWaits } from "../support/timers.ts";

const saying = (template, send = "automatic") => flowOf({ answer: { kind: "reply", template, send } });
const reminding = (template, name = "wait") =>
  flowOf({
    answer: { kind: "reply", template: "Noted.", send: "automatic", next: name },
    [name]: { kind: "wait", amount: 3, next: "remind" },
    remind: { kind: "reply", template, send: "automatic" },
  });
const publish = (app, flow) => publishFlow(app.store, app.flowId, flow, PERSON);
const customers = (count) => Array.from({ length: count }, (_, at) => ({ from: `customer${at}@example.com` }));
const texts = (mails) => mails.map(({ text }) => text);
const rerun = async (app) => (await app.call("rerunConversations", { flowId: app.flowId })).rerun;

test("a rollback holds the wrong version's replies, and one action sends the right ones", async () => {
  const app = await startApp({ flow: saying("Right.") });
  await app.call("setSendingPaused", { paused: true });
  await app.receive({ from: "early@example.com" });
  await publish(app, saying("Wrong."));
  await app.receive(customers(60));
  expect(await publish(app, saying("Right."))).toMatchObject({ held: 60 });
  await app.call("setSendingPaused", { paused: false });
  await app.settle();
  expect(app.sentMail()).toMatchObject([{ to: "early@example.com", text: "Right." }]);
  expect((await app.pendingDrafts())[0].problem.code).toBe("hold-rolled-back");
  expect(await onOlderVersions(app.store, app.flowId, null)).toEqual({ runs: 60, drafts: 60 });

  expect(await rerun(app)).toBe(60);
  await app.settle();
  expect(texts(app.sentMail())).toEqual(Array(61).fill("Right."));
  expect(await onOlderVersions(app.store, app.flowId, null)).toEqual({ runs: 0, drafts: 0 });
});

test("a run that is still under way on the version rolled back sends nothing by itself", async () => {
  const app = await startApp({ flow: reminding("Right.") });
  await publish(app, reminding("Wrong."));
  await app.receive({});
  await app.settle();
  await publish(app, reminding("Right."));
  await endWaits(app);
  expect(await app.pendingDrafts()).toMatchObject([{ text: "Wrong.", problem: { code: "hold-rolled-back" } }]);

  await rerun(app);
  expect(texts(await app.pendingDrafts())).toEqual(["Right."]);
  expect(texts(app.sentMail())).toEqual(["Noted."]);
});

test("a waiting run moves to the published version with its timer, or to a person if its step is gone", async () => {
  const app = await startApp({ flow: reminding("Old.") });
  await app.receive({});
  await app.settle();
  expect(await publish(app, reminding("New."))).toMatchObject({ held: 0 });
  expect(await onOlderVersions(app.store, app.flowId, null)).toEqual({ runs: 1, drafts: 0 });
  await rerun(app);
  await endWaits(app);
  expect(texts(app.sentMail())).toEqual(["Noted.", "New."]);

  await app.receive({ from: "emil@example.com" });
  await app.settle();
  await publish(app, saying("Plain."));
  await rerun(app);
  expect(await app.conversations("person")).toMatchObject([{ handOver: { code: "step-gone" } }]);
});

test("Redo drafts from the published version", async () => {
  const app = await startApp({ flow: saying("Wrong.", "after-approval") });
  await app.receive({});
  await publish(app, saying("Right.", "after-approval"));
  await app.call("redoRun", { id: (await app.pendingDrafts())[0].runId });
  expect(texts(await app.pendingDrafts())).toEqual(["Right."]);
});

test("running again spares what a person has edited, and other people's mailboxes", async () => {
  const app = await startApp({ flow: saying("Old.", "after-approval") });
  await app.receive(customers(2));
  const [{ id, revision }] = await app.pendingDrafts();
  await app.call("editDraft", { id, revision, text: "My own words." });
  await publish(app, saying("New.", "after-approval"));
  const outsider = { ...PERSON, mailboxIds: ["another"] };
  expect(await app.call("rerunConversations", { flowId: app.flowId }, outsider)).toEqual({ rerun: 0 });
  expect(await rerun(app)).toBe(1);
  expect(texts(await app.drafts()).sort()).toEqual(["My own words.", "New.", "Old."]);
});
