import { globSync, readFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { conversationById, runsById } from "#core/conversations/rows.ts";
import { undoRecords } from "#core/conversations/schema.ts";
import { coreHooks } from "#core/worker-hooks.ts";
import { HOUR, MINUTE } from "#platform/base/time.ts";
import { flowOf, startApp, TOKEN } from "../support/app.ts";
import { OUR_ADDRESS } from "../support/mail.ts";

const SHOP = flowOf({
  sort: {
    kind: "classify",
    categories: {
      refund: { keywords: ["refund"], next: "acknowledge" },
      hours: { keywords: ["open"], next: "hours" },
      order: { keywords: ["order"], next: "confirm" },
      complaint: { keywords: ["broken"], next: "ask" },
      thanks: { keywords: ["thanks"], next: "nothing" },
    },
  },
  acknowledge: { kind: "reply", template: "We have it.", next: "ask" },
  hours: { kind: "reply", template: "From 9 to 5." },
  confirm: { kind: "reply", template: "Is that all?", send: "automatic", next: "wait" },
  wait: { kind: "wait", amount: 1 },
  ask: { kind: "person" },
  nothing: { kind: "close" },
});

const seen = ({ id, revision }) => ({ id, revision });

async function shopWith(text) {
  const app = await startApp({ flow: SHOP });
  const mail = await app.receive({ text });
  await app.settle();
  const [{ id, drafts }] = await app.conversations();
  return { app, mail, id, draft: drafts[0], now: () => app.call("getConversation", { id }) };
}

test.each(["approveDraft", "rejectDraft"])("%s ends a snooze, so what follows is in view", async (decision) => {
  const { app, id, draft, now } = await shopWith("A refund, please.");
  await app.call("snoozeConversation", { id, until: Date.now() + HOUR });
  await app.call(decision, seen(draft), TOKEN);
  await app.settle();
  expect((await now()).view).toBe("person");
});

test("undoing Close brings back the flow's reason", async () => {
  const { app, id, now } = await shopWith("It came broken.");
  const { handOver } = await now();
  await app.call("closeConversation", { id });
  expect(await app.call("undoDecision", { id })).toMatchObject({ place: "person", handOver });
});

test("undoing Close lets an approved reply leave, and the flow go on after it", async () => {
  const { app, id, draft, now } = await shopWith("A refund, please.");
  await app.call("setSendingPaused", { paused: true });
  await app.approve(draft);
  await app.call("closeConversation", { id });
  await app.call("setSendingPaused", { paused: false });
  await app.settle();
  await app.call("undoDecision", { id });
  await app.settle();
  expect(app.sentMail()).toHaveLength(1);
  expect((await now()).place).toBe("person");
});

test.each([
  ["they wrote again", ({ app, mail }) => app.receive({ text: "When do you open?", inReplyTo: mail.messageId })],
  [
    "a colleague answered from another program",
    ({ app, mail }) =>
      app.receive({ from: OUR_ADDRESS, to: "dana@example.com", inReplyTo: mail.messageId }, { direction: "out" }),
  ],
  ["a colleague reopened it", ({ app, id }) => app.call("reopenConversation", { id }, TOKEN)],
  [
    "the time has passed",
    () => {
      const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + MINUTE);
      onTestFinished(() => clock.mockRestore());
    },
  ],
])("Close cannot be undone once %s", async (_title, meanwhile) => {
  const shop = await shopWith("A refund, please.");
  await shop.app.call("closeConversation", { id: shop.id });
  await meanwhile(shop);
  await expect(shop.app.call("undoDecision", { id: shop.id })).rejects.toMatchObject({
    problem: { code: "nothing-to-undo" },
  });
  expect((await shop.now()).drafts[0].status).toBe("rejected");
});

test.each([
  ["the sender is blocked", ({ app, id }) => app.call("setSenderRule", { id, blocked: true })],
  ["the flow is rolled back", ({ app }) => app.call("rollBackFlow", { id: app.flowId, number: 1 })],
])("an automatic reply that Close withdrew stays withdrawn once %s", async (_title, meanwhile) => {
  const app = await startApp();
  const { revision } = await app.call("saveFlowDraft", {
    id: app.flowId,
    base: (await app.call("getFlow", { id: app.flowId })).revision,
    definition: SHOP,
  });
  await app.call("publishFlow", { id: app.flowId, revision });
  await app.call("setSendingPaused", { paused: true });
  await app.receive({ text: "About my order." });
  const [{ conversationId: id }] = await app.drafts("approved");
  await app.call("closeConversation", { id });
  await meanwhile({ app, id });
  const refusal = await app.call("undoDecision", { id }).catch((error) => error.problem.code);
  await app.call("setSendingPaused", { paused: false });
  await app.settle();
  expect([app.sentMail().length, refusal]).toEqual([0, "nothing-to-undo"]);
});

test("features hear of a rejection only once it can no longer be undone", async () => {
  const { app, draft } = await shopWith("A refund, please.");
  const onDecision = vi.fn();
  const job = coreHooks([{ onDecision }])
    .jobs(app.store, undefined)
    .find(({ name }) => name === "draft-settled");
  await app.call("rejectDraft", seen(draft));
  await job.run({ draftId: draft.id });
  expect(onDecision).not.toHaveBeenCalled();
  await app.store.db.update(undoRecords).set({ expiresAt: 0 });
  await job.run({ draftId: draft.id });
  expect(onDecision).toHaveBeenCalledOnce();
});

test("the undo of a rejection does not take back a later decision", async () => {
  const { app, id, draft, now } = await shopWith("A refund, please.");
  await app.call("rejectDraft", seen(draft));
  await app.call("closeConversation", { id });
  await expect(app.call("undoDecision", { id, draftId: draft.id })).rejects.toMatchObject({ kind: "conflict" });
  expect((await now()).place).toBe("done");
});

test.each(["It came broken.", "When do you open?"])(
  "fixing the category leaves a closed mail closed: %s",
  async (text) => {
    const { app, id, now } = await shopWith(text);
    const { runId } = await app.call("closeConversation", { id });
    expect(await app.call("correctCategory", { id: runId, category: "refund" })).toMatchObject({ rerun: false });
    expect([(await now()).place, await app.pendingDrafts()]).toEqual(["done", []]);
  },
);

test("fixing the category runs a mail again that only the flow had closed, or that was reopened", async () => {
  const { app, id, now } = await shopWith("Many thanks.");
  const fix = async (category) => app.call("correctCategory", { id: (await now()).runId, category });
  expect(await fix("hours")).toMatchObject({ rerun: true, conversation: { place: "approval" } });
  await app.call("closeConversation", { id });
  await app.call("reopenConversation", { id });
  expect(await fix("refund")).toMatchObject({ rerun: true, conversation: { place: "approval" } });
});

test.each([true, false])("discarding a follow-up leaves an answered mail done (unfinished: %s)", async (unfinished) => {
  const { app, id, draft, now } = await shopWith("When do you open?");
  await app.approve(draft);
  await app.settle();
  await app.call("rejectDraft", seen(await app.call("writeReply", { id, text: "Also", unfinished })));
  expect(await now()).toMatchObject({ place: "done", handOver: null });
});

test("rejecting a reply that ended a waiting run keeps the conversation in view", async () => {
  const { app, id, now } = await shopWith("About my order.");
  await app.call("rejectDraft", seen(await app.call("writeReply", { id, text: "Also" }, TOKEN)));
  expect((await now()).place).toBe("person");
});

test("no flow runs on a conversation with unreadable mail, until a person has closed it", async () => {
  const { app, mail, id, now } = await shopWith("It came broken.");
  const more = (text, how) => app.receive({ text, inReplyTo: mail.messageId }, how);
  await more("A photo.", { problem: { code: "any", message: "It could not be read.", remedy: "Open it elsewhere." } });
  await more("When do you open?");
  expect(await now()).toMatchObject({ place: "problem", drafts: [] });
  await app.call("closeConversation", { id });
  await more("So when do you open?");
  expect((await now()).place).toBe("approval");
});

test("any decision, once undone, leaves the conversation, its drafts and its run as they were", async () => {
  let seed = 13;
  const pick = (list) => {
    seed = (seed * 48271) % 2147483647;
    return list[seed % list.length];
  };
  const app = await startApp({ flow: SHOP });
  const texts = ["refund", "open", "order", "broken", "thanks"].flatMap((text) => [text, text, text]);
  await app.receive(texts.map((text, at) => ({ text, from: `customer${at}@example.com` })));
  await app.settle();
  for (const fault of [550, "drop-after-dot"]) {
    app.smtp.faults.push(fault);
    await app.approve((await app.pendingDrafts())[0]);
    await app.settle();
  }
  await app.call("setSendingPaused", { paused: true });

  async function stateOf(id) {
    const conversation = await conversationById(app.store, id);
    const [run] = (await runsById(app.store, [conversation.runId])).values();
    const { drafts } = await app.call("getConversation", { id });
    // A run's turn only ever grows, which is what keeps earlier jobs from acting on it.
    return { conversation, drafts, run: { ...run, turn: 0 } };
  }
  const ids = (await app.conversations()).map(({ id }) => id);
  const undone = new Set();
  for (let round = 0; round < 150; round++) {
    const id = pick(ids);
    const before = await stateOf(id);
    const { place } = before.conversation;
    const draft = before.drafts.find(({ status }) => ["pending", "failed", "unknown"].includes(status));
    const [name, input] = pick(
      [
        ["closeConversation", { id }],
        place === "done" && ["reopenConversation", { id }],
        ["approval", "person"].includes(place) && ["snoozeConversation", { id, until: Date.now() + HOUR }],
        draft && ["rejectDraft", seen(draft)],
        draft && [draft.status === "pending" ? "approveDraft" : "retryDraft", seen(draft)],
      ].filter(Boolean),
    );
    await app.call(name, input);
    // Some decisions stand, so that later ones start from where those lead.
    if (pick([true, false, false, false, false])) {
      if (place === "done" && name === "reopenConversation")
        await app.call("writeReply", { id, text: "Hello", unfinished: pick([true, false]) });
      continue;
    }
    if (name === "approveDraft" || name === "retryDraft") await app.call("undoApproval", input);
    else await app.call("undoDecision", { id });
    expect(await stateOf(id), `round ${round}: ${name} in ${place}`).toEqual(before);
    undone.add(name);
  }
  expect(undone.size).toBe(6);
});

test("one module writes conversations", () => {
  const writes = /(update|insert|insertAll)\(\s*conversations\b|(update|insert into) "?conversations\b/;
  const writers = globSync("{lib,app}/**/*.{ts,tsx}").filter((file) => writes.test(readFileSync(file, "utf8")));
  expect(writers.sort()).toEqual(["lib/core/conversations/apply.ts"]);
});
