import { expect, test } from "vitest";
import { forgetRuleAddress } from "#core/conversations/sender-rules.ts";
import { flowOf, PERSON, startApp } from "../support/app.ts";

async function withTwoMailboxes() {
  const app = await startApp({ flow: flowOf({ answer: { kind: "reply", template: "Noted.", send: "automatic" } }) });
  const other = { mailboxId: await app.addMailbox("alice@shop.example") };
  const senders = async (...mails) => {
    const before = app.sentMail().length;
    await app.receive({ subject: "For support", ...mails[0] });
    await app.receive({ subject: "For Alice", to: "alice@shop.example", ...mails[0] }, other);
    await app.settle();
    return app.sentMail().slice(before);
  };
  return { app, senders, keptToSupport: { ...PERSON, mailboxIds: [app.mailboxId] } };
}

test("somebody kept to one mailbox pauses and resumes only that one", async () => {
  const { app, senders, keptToSupport } = await withTwoMailboxes();
  await app.call("setSendingPaused", { paused: true }, keptToSupport);
  expect(await senders()).toMatchObject([{ subject: "Re: For Alice" }]);

  await app.call("setSendingPaused", { paused: true });
  await app.call("setSendingPaused", { paused: false }, keptToSupport);
  await senders({ from: "emil@example.com" });
  expect(await app.drafts("approved")).toMatchObject([{ subject: "Re: For Alice" }]);
  expect(await app.call("getStatus", {}, keptToSupport)).toMatchObject({ sendingPaused: false });
  expect(await app.call("getStatus")).toMatchObject({ sendingPaused: true });
});

test("somebody kept to one mailbox blocks and unblocks only there", async () => {
  const { app, senders, keptToSupport } = await withTwoMailboxes();
  await app.receive({});
  await app.settle();
  const [{ id }] = await app.conversations();
  await app.call("setSenderRule", { id, blocked: true }, keptToSupport);
  expect(await senders()).toMatchObject([{ subject: "Re: For Alice" }]);

  await app.call("setSenderRule", { id, blocked: true });
  await app.call("setSenderRule", { id, blocked: false }, keptToSupport);
  expect(await senders({ text: "Once more" })).toMatchObject([{ subject: "Re: For support" }]);
});

test("a rule that is kept by hash is listed without the address, and holds when they write again", async () => {
  const { app, senders } = await withTwoMailboxes();
  await app.receive({});
  await app.settle();
  await app.call("setSenderRule", { id: (await app.conversations())[0].id, blocked: true });
  await forgetRuleAddress(app.store, "dana@example.com");
  const listed = await app.call("listSenderRules");
  expect(listed.items).toMatchObject([{ erased: true, blocked: true }]);
  expect(JSON.stringify(listed)).not.toContain("dana");
  expect(await senders()).toEqual([]);
});
