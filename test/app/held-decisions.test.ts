import { expect, onTestFinished, test, vi } from "vitest";
import { UNDO_MS } from "#core/outbox/decide.ts";
import { HOUR } from "#platform/base/time.ts";
import { startAgent } from "../support/agent.ts";
import { PERSON, startApp } from "../support/app.ts";
import { DRAFTS_A_REPLY, eventually } from "../support/mailbox.ts";
import { calling, replyingWith } from "../support/model-server.ts";

const PETR = { ...PERSON, id: "petr", name: "Petr", userId: "petr" };
const placeOf = async (app) => (await app.conversations())[0].place;

/** Holds the time still. The result lets it run on, from the end of the time to undo. PostgreSQL's jobs keep their own. */
function stopClock() {
  const realNow = Date.now;
  const now = vi.spyOn(Date, "now").mockReturnValue(Date.now());
  onTestFinished(() => now.mockRestore());
  return () => {
    now.mockImplementation(() => realNow() + UNDO_MS);
  };
}

async function askingToRefund() {
  const script = [calling("shop__refund", { order: "1001", amount: 400 }), replyingWith("It is on its way.")];
  const agent = await startAgent(script, { shop: true });
  const { id, request } = await agent.handle();
  return { ...agent, id, allow: { id: request.id, approve: true, undoable: true } };
}

test("an allowed call waits on the server, refuses a second decision, and runs after a restart", async () => {
  const { app, shop, allow } = await askingToRefund();
  const runOn = stopClock();
  await app.call("decideToolCall", allow);
  expect([await placeOf(app), shop.calls]).toEqual(["waiting", []]);
  await expect(app.call("decideToolCall", { id: allow.id, approve: false }, PETR)).rejects.toMatchObject({
    problem: { code: "decision-held", values: { by: "Alena" } },
  });

  runOn();
  await app.restart();
  await eventually(() => shop.calls).toEqual([{ name: "refund", input: { order: "1001", amount: 400 } }]);
});

test("an undone call never runs, and bad arguments are refused at once", async () => {
  const { app, shop, id, allow } = await askingToRefund();
  const runOn = stopClock();
  await expect(app.call("decideToolCall", { ...allow, input: { amount: "all" } })).rejects.toMatchObject({
    problem: { code: "bad-tool-arguments" },
  });
  await app.call("decideToolCall", allow);
  await app.call("undoDecision", { id });
  runOn();
  await app.settle();
  expect([await placeOf(app), shop.calls]).toEqual(["approval", []]);
  await expect(app.call("undoDecision", { id })).rejects.toMatchObject({ problem: { code: "nothing-to-undo" } });
});

async function unclearSend() {
  const app = await startApp({ flow: DRAFTS_A_REPLY });
  app.smtp.faults.push("drop-after-dot");
  const mail = await app.receive({});
  await app.approve((await app.pendingDrafts())[0]);
  await app.settle();
  return { app, mail, conversation: (await app.conversations("problem"))[0] };
}

test("markDraftSent on an unclear send is carried out with no further word from the page", async () => {
  const { app, conversation } = await unclearSend();
  const runOn = stopClock();
  await app.call("markDraftSent", { id: conversation.drafts[0].id, revision: 1, undoable: true });
  expect(await app.conversations()).toMatchObject([{ place: "waiting", drafts: [{ status: "unknown" }] }]);
  runOn();
  await eventually(() => app.conversations()).toMatchObject([{ place: "done", drafts: [{ status: "sent" }] }]);
});

test.each([
  ["rejectDraft", "person"],
  ["closeConversation", "done"],
])("%s on an unclear send is carried out at once, and can be undone", async (operation, place) => {
  const { app, conversation } = await unclearSend();
  const { id } = operation === "closeConversation" ? conversation : conversation.drafts[0];
  await app.call(operation, { id, revision: 1 });
  expect(await app.conversations()).toMatchObject([{ place, drafts: [{ status: "rejected" }] }]);
  await app.call("undoDecision", { id: conversation.id });
  expect(await app.conversations()).toMatchObject([{ place: "problem", drafts: [{ status: "unknown" }] }]);
});

test("mail that arrives while a decision is held stays in view", async () => {
  const { app, mail, conversation } = await unclearSend();
  const runOn = stopClock();
  await app.call("markDraftSent", { id: conversation.drafts[0].id, revision: 1, undoable: true });
  await app.receive({ text: "And one more thing.", inReplyTo: mail.messageId });
  runOn();
  await eventually(async () => (await app.conversations())[0].drafts[0].status).toBe("sent");
  expect(await placeOf(app)).toBe("person");
});

test("an agent's request that was closed and undone can still be allowed, which ends a snooze", async () => {
  const { app, shop, id, allow } = await askingToRefund();
  await app.call("snoozeConversation", { id, until: Date.now() + HOUR });
  await app.call("closeConversation", { id });
  await app.call("undoDecision", { id });
  expect((await app.conversations())[0].view).toBe("snoozed");
  await app.call("decideToolCall", { ...allow, undoable: false });
  await app.settle();
  expect([(await app.conversations())[0].view, shop.calls.length]).toEqual(["approval", 1]);
});
