import { expect, test, vi } from "vitest";
import { undoRecords } from "#core/conversations/schema.ts";
import { UNDO_MS } from "#core/outbox/decide.ts";
import { lowerBound, successesNeeded } from "#features/auto-send/bound.ts";
import { verdictOn } from "#features/auto-send/evidence.ts";
import { reviewPromotions } from "#features/auto-send/review.ts";
import { promotions } from "#features/auto-send/schema.ts";
import { flowOf, PERSON, startApp, TOKEN } from "../support/app.ts";
import { approveAll, customers } from "../support/customers.ts";

const FLOW = flowOf({
  sort: { kind: "classify", categories: { hours: { keywords: ["open"], next: "hours" }, other: {} } },
  hours: { kind: "reply", template: "We are open from 9 to 5." },
});

async function startShop() {
  const app = await startApp({ flow: FLOW });
  await app.call("setEarningRules", { threshold: 0.8, spotChecks: 0.5 });
  let asked = 0;
  const standing = async () => (await app.call("listEarnedSending")).items[0].rungs[0];
  async function ask(count) {
    await app.receive(customers(count, asked).map(({ from }) => ({ from, text: "When are you open?" })));
    asked += count;
    await app.settle();
  }
  const route = async () => ({ ...(await app.call("listEarnedSending")).items[0], rung: "rule" });
  async function earn(approvals = 11) {
    await ask(approvals);
    await approveAll(app);
    await app.call("promoteTemplate", await route());
  }
  /** Asks until that many have become spot checks. */
  async function spotChecks(count) {
    while ((await app.pendingDrafts()).length < count) await ask(2);
    return app.pendingDrafts();
  }
  async function waitsAgain() {
    const sent = app.sentMail().length;
    await ask(12);
    expect(app.sentMail()).toHaveLength(sent);
  }
  return { app, ask, earn, route, standing, spotChecks, waitsAgain };
}

test("the bound is Wilson's, and the default threshold takes 52 clean approvals", () => {
  expect(lowerBound(90, 100)).toBeCloseTo(0.8396, 3);
  expect(successesNeeded(0, 0, 0.95)).toBe(52);
});

test("an approval of text that a model had a part in earns nothing", () => {
  const approved = { status: "sent", revision: 1, decidedBy: PERSON, origins: ["template", "lookup"] };
  expect(verdictOn(approved)).toBe("unedited");
  expect(verdictOn({ ...approved, origins: ["template", "model"] })).toBeUndefined();
});

test("neither one flooding sender nor a token's approvals earn a promotion", async () => {
  const { app, ask, route, standing } = await startShop();
  await app.receive(customers(14).map((_, number) => ({ from: `dana+${number}@example.com`, text: "Open?" })));
  await approveAll(app);
  await ask(12);
  await Promise.all((await app.pendingDrafts()).map(app.approve));
  await app.settle();
  expect(await standing()).toMatchObject({ status: "earning", correspondents: 1, needed: 10 });
  await expect(app.call("promoteTemplate", await route())).rejects.toMatchObject({ problem: { code: "not-earned" } });
});

test("a person promotes, spot checks go on, and a rejection demotes and starts the count afresh", async () => {
  const { app, ask, route, standing, spotChecks, waitsAgain } = await startShop();
  await ask(11);
  await approveAll(app);
  expect(await standing()).toMatchObject({ rung: "rule", status: "ready", unedited: 11 });
  await waitsAgain();
  await approveAll(app);
  for (const actor of [TOKEN, { ...PERSON, kind: "assistant" }])
    await expect(app.call("promoteTemplate", await route(), actor)).rejects.toMatchObject({ kind: "forbidden" });
  await app.call("promoteTemplate", await route());

  await app.restart();
  await ask(30);
  const [check] = await spotChecks(1);
  expect((await app.drafts("sent")).some(({ automatic }) => automatic)).toBe(true);
  await app.call("rejectDraft", check);
  // Later than the first look at the rejection, so that it has to be looked at again.
  await app.store.db.update(undoRecords).set({ expiresAt: Date.now() + UNDO_MS + 500 });
  await vi.waitUntil(async () => (await standing()).demotion, { timeout: 30_000, interval: 250 });
  expect(await standing()).toMatchObject({ status: "earning", correspondents: 0, demotion: { reason: "rejected" } });
  await waitsAgain();
  const audited = (await app.call("listAudit", { limit: 500 })).items.filter(({ action }) =>
    action.endsWith("moteTemplate"),
  );
  expect(audited).toMatchObject([{ details: { reason: "rejected" } }, { actor: { name: "Alena" } }]);
});

test("two edited spot checks demote, however long the clean record", async () => {
  const { app, earn, standing, spotChecks } = await startShop();
  await earn(40);
  await spotChecks(2);
  let edits = 0;
  await approveAll(app, () => (edits++ < 2 ? "We are closed this week." : undefined));
  expect(await standing()).toMatchObject({ status: "earning", demotion: { reason: "rate" } });
});

test("editing the template demotes it, and going back to the old text does not undo that", async () => {
  const { app, earn, standing, waitsAgain } = await startShop();
  await earn();
  const draft = await app.call("getFlow", { id: app.flowId });
  const definition = {
    ...FLOW,
    steps: { ...FLOW.steps, hours: { kind: "reply", template: "We are open from 9 to 6." } },
  };
  const { revision } = await app.call("saveFlowDraft", { id: app.flowId, base: draft.revision, definition });
  await app.call("publishFlow", { id: app.flowId, revision });
  await app.call("rollBackFlow", { id: app.flowId, number: 1 });
  await waitsAgain();
  expect(await standing()).toMatchObject({ status: "ready", demotion: { reason: "edited" } });
});

test("correcting the category of a mail that was answered automatically demotes", async () => {
  const { app, ask, earn, standing } = await startShop();
  await earn();
  await ask(30);
  const { runId } = (await app.drafts("sent")).find(({ automatic }) => automatic);
  await app.call("correctCategory", { id: runId, category: "other" });
  await reviewPromotions(app.store);
  expect((await standing()).demotion).toMatchObject({ reason: "corrected" });
});

test("undoing Close does not bring back a reply whose template was demoted meanwhile", async () => {
  const { app, ask, earn, route } = await startShop();
  await earn();
  await app.call("setSendingPaused", { paused: true });
  await ask(30);
  const [{ conversationId: id }] = await app.drafts("approved");
  await app.call("closeConversation", { id });
  await app.call("demoteTemplate", await route());
  await app.call("undoDecision", { id }).catch(() => {});
  expect(await app.drafts("approved")).toEqual([]);
});

test("a demotion takes back replies that have not left, and one by another process holds for the next mail", async () => {
  const { app, ask, earn, route, waitsAgain } = await startShop();
  await earn();
  await app.call("setSendingPaused", { paused: true });
  await ask(12);
  await app.call("demoteTemplate", await route());
  expect(await app.pendingDrafts()).toHaveLength(12);

  await app.call("setSendingPaused", { paused: false });
  await app.call("promoteTemplate", await route());
  await ask(1);
  // No notice of it reaches this process.
  await app.store.db.update(promotions).set({ demotedAt: Date.now(), reason: "person" });
  await waitsAgain();
});
