import { expect, test, vi } from "vitest";
import { claimDrafts } from "#core/outbox/claim.ts";
import { recordOutcomes } from "#core/outbox/outcomes.ts";
import { drafts } from "#core/outbox/schema.ts";
import { flowOf, PERSON, startApp, TOKEN } from "../support/app.ts";
import { OUR_ADDRESS } from "../support/mail.ts";

const flow = flowOf({ answer: { kind: "reply", template: "Hello {{ sender.name }}, we have your request." } });

async function withDraft(mail = {}) {
  const app = await startApp({ flow });
  const question = await app.receive({ subject: "Refund", text: "I want my money back.", ...mail });
  const [draft] = await app.pendingDrafts();
  return { app, question, draft, seen: { id: draft.id, revision: draft.revision } };
}

test("a reply waits through a restart and is sent once, threaded and quoted, even if approved twice at once", async () => {
  const { app, question, draft } = await withDraft({ headers: { "Reply-To": "dana.home@example.com" } });
  await app.restart();
  await app.settle();
  expect(app.sentMail()).toEqual([]);

  const results = await Promise.allSettled([app.approve(draft), app.approve(draft)]);
  await app.settle();
  expect(results.map((result) => result.reason?.kind ?? "approved").sort()).toEqual(["approved", "conflict"]);
  expect(app.sentMail()).toMatchObject([
    {
      to: "dana.home@example.com",
      subject: "Re: Refund",
      inReplyTo: question.messageId,
      references: question.messageId,
    },
  ]);
  expect(app.sentMail()[0].text).toContain("> I want my money back.");
  expect(app.sentMail()[0].header("auto-submitted")).toBeUndefined();
  expect(await app.conversations()).toMatchObject([
    { place: "done", messages: [{ direction: "in" }, { direction: "out" }], drafts: [{ status: "sent" }] },
  ]);
});

test("only the revision that was seen can be approved", async () => {
  const { app, draft, seen } = await withDraft();
  const edited = await app.call("editDraft", { ...seen, text: "Refunded today.", cc: ["Books@shop.example"] });
  await expect(app.approve(draft)).rejects.toMatchObject({ problem: { code: "draft-changed" } });
  await app.approve(edited);
  await app.settle();
  expect(app.sentMail()).toMatchObject([
    { recipients: ["dana@example.com", "books@shop.example"], text: expect.stringMatching(/^Refunded today\./) },
  ]);
});

test("a person's approval can be undone for a few seconds", async () => {
  const { app, seen } = await withDraft();
  const approved = await app.call("approveDraft", seen, PERSON);
  expect(approved.sendAt).toBeGreaterThan(Date.now());
  await app.call("undoApproval", seen);
  expect(await app.conversations("approval")).toMatchObject([{ drafts: [{ status: "pending", sendAt: null }] }]);
});

test("a rejected draft leaves the mail with a person, who answers it", async () => {
  const { app, seen } = await withDraft();
  await app.call("rejectDraft", seen);
  const [conversation] = await app.conversations("person");
  await app.approve(await app.call("writeReply", { id: conversation.id, text: "Let me look." }));
  await app.settle();
  expect(app.sentMail()).toMatchObject([{ text: expect.stringMatching(/^Let me look\./) }]);
  expect(await app.conversations("done")).toHaveLength(1);
});

test("closing can be undone, but not over mail that the person has not seen", async () => {
  const { app, question, seen } = await withDraft();
  const [{ id, latestMessageId }] = await app.conversations();
  expect(await app.call("closeConversation", { id, latestMessageId })).toMatchObject({ place: "done" });
  expect(await app.call("reopenConversation", { id, draft: seen })).toMatchObject({ place: "approval" });
  await app.receive({ text: "Also, the lid is broken.", inReplyTo: question.messageId });
  await expect(app.call("closeConversation", { id, latestMessageId })).rejects.toMatchObject({ kind: "conflict" });
});

test("the pause holds approved mail until it is lifted", async () => {
  const { app, draft } = await withDraft();
  await app.call("setSendingPaused", { paused: true });
  await app.approve(draft);
  await app.restart();
  await app.settle();
  expect(app.sentMail()).toEqual([]);
  await app.call("setSendingPaused", { paused: false });
  await app.settle();
  expect(app.sentMail()).toHaveLength(1);
});

test("the outbox refuses a model's text and an unapproved revision, whatever the row's status says", async () => {
  const { app, draft } = await withDraft();
  for (const forged of [
    { automatic: true, origins: ["template", "model"] },
    { automatic: false, approvedRevision: 0, decidedBy: PERSON },
  ]) {
    const claimed = await app.store.transaction(async () => {
      await app.store.db.update(drafts).set({ status: "approved", sendAt: 0, ...forged });
      const result = await claimDrafts(app.store, app.mailboxId, [draft]);
      await app.store.db.update(drafts).set({ status: "pending" });
      return result;
    });
    expect(claimed).toEqual([]);
  }
});

test.each([
  ["a break before DATA", "drop-before-data"],
  ["a 4xx", 451],
])("%s is retried, and the mail arrives once", async (_name, fault) => {
  const { app, draft } = await withDraft();
  app.smtp.faults.push(fault);
  await app.approve(draft);
  await vi.waitFor(async () => expect(await app.drafts()).toMatchObject([{ status: "sent", attempts: 1 }]), {
    timeout: 20_000,
  });
  expect(app.sentMail()).toHaveLength(1);
});

test("a break after the final dot is never retried, and is settled by a person", async () => {
  const { app, draft, seen } = await withDraft();
  app.smtp.faults.push("drop-after-dot");
  await app.approve(draft);
  await app.settle();
  await app.restart();
  expect(await app.conversations("problem")).toMatchObject([{ drafts: [{ status: "unknown" }] }]);
  await app.call("markDraftSent", seen);
  expect(await app.conversations("done")).toHaveLength(1);
  expect(app.sentMail()).toHaveLength(1);
});

test("an unknown send that turns up in Sent is settled by itself", async () => {
  const { app, draft } = await withDraft();
  app.smtp.faults.push("drop-after-dot");
  await app.approve(draft);
  await app.settle();
  await app.receive(app.sentMail()[0].source, { direction: "out" });
  expect(await app.conversations()).toMatchObject([{ place: "done", drafts: [{ status: "sent" }] }]);
});

test("a refusal shows the server's words, and a person can try again", async () => {
  const { app, draft, seen } = await withDraft();
  app.smtp.faults.push(554);
  await app.approve(draft);
  await app.settle();
  expect(await app.drafts()).toMatchObject([
    { status: "failed", problem: { message: expect.stringContaining("554 Not now") } },
  ]);
  await app.call("retryDraft", seen, TOKEN);
  await app.settle();
  expect(app.sentMail()).toHaveLength(1);
});

test("a partly refused mail is sent, and stays in view with the refused address", async () => {
  const { app, seen } = await withDraft();
  app.smtp.refused.push("gone@example.com");
  await app.approve(await app.call("editDraft", { ...seen, cc: ["gone@example.com"] }));
  await app.settle();
  expect(await app.conversations("problem")).toMatchObject([
    { problem: { values: { recipients: "gone@example.com" } }, drafts: [{ status: "sent" }] },
  ]);
});

test("a reply that a colleague overtook while the server hesitated is not tried again", async () => {
  const { app, question, draft } = await withDraft();
  await app.call("setSendingPaused", { paused: true });
  await app.approve(draft);
  await app.store.db.update(drafts).set({ status: "sending" });
  await app.receive({ from: OUR_ADDRESS, to: draft.to, inReplyTo: question.messageId }, { direction: "out" });
  const problem = { code: "send-delayed", message: "Not now", remedy: "" };
  await recordOutcomes(app.store, app.mailboxId, [{ draft, outcome: { status: "retry", problem } }]);
  expect(await app.conversations()).toMatchObject([
    { place: "done", drafts: [{ status: "stale", problem: { code: "stale-answered" } }] },
  ]);
});

test("a mail whose hand-written reply is approved no longer asks for a person", async () => {
  const app = await startApp();
  await app.receive({});
  await app.call("setSendingPaused", { paused: true });
  const [{ id }] = await app.conversations("person");
  await app.approve(await app.call("writeReply", { id, text: "Yes." }));
  expect(await app.conversations()).toMatchObject([{ place: "waiting" }]);
});
