import { expect, test } from "vitest";
import { startApi } from "../support/api.ts";
import { flowOf, PERSON, startApp } from "../support/app.ts";

test.each([
  ["was removed", (app, id) => app.admin.call("removeAccount", { id })],
  ["lost the right", (app, id) => app.admin.call("setAccess", { id, role: "viewer", mailboxIds: null })],
  ["lost the mailbox", (app, id) => app.admin.call("setAccess", { id, role: "approver", mailboxIds: [] })],
])("the conversation of a colleague who %s is nobody's", async (_how, takeAway) => {
  const app = await startApi();
  const petr = await app.colleague("Petr", "approver", [app.mailboxId]);
  await app.receive({});
  const [{ id }] = await app.conversations();
  await app.call("assignConversation", { id, assigneeId: petr.id });
  const assignedTo = async (assignee) => (await app.call("listConversations", { assignee })).items;
  expect([await assignedTo("nobody"), await assignedTo(petr.id)]).toMatchObject([[], [{ id, assigneeId: petr.id }]]);

  await takeAway(app, petr.id);
  expect([await assignedTo("nobody"), await assignedTo(petr.id)]).toMatchObject([[{ id, assigneeId: null }], []]);
  expect((await app.call("getConversation", { id })).assigneeId).toBeNull();
});

test("a snippet is saved only over the revision that was read", async () => {
  const app = await startApp();
  const read = await app.call("saveSnippet", { name: "Account", text: "123/0100" });
  await app.call("saveSnippet", { ...read, text: "456/0300" });
  for (const revision of [read.revision, undefined]) {
    await expect(app.call("saveSnippet", { ...read, revision, name: "Bank" })).rejects.toMatchObject({
      kind: "conflict",
      problem: { code: "snippet-changed" },
    });
  }
  expect((await app.call("listSnippets")).items).toMatchObject([{ name: "Account", text: "456/0300" }]);
});

test("Automated counts what nobody has seen, until it is opened or all is marked", async () => {
  const app = await startApp({ flow: flowOf({ reply: { kind: "reply", template: "We have it." } }) });
  const newsletter = (subject) => ({ from: "news@example.com", subject, headers: { Precedence: "bulk" } });
  const unseen = async () => (await app.call("getStatus")).counts.automated;
  await app.receive([newsletter("Spring"), newsletter("Summer"), newsletter("Autumn"), {}]);
  const [first] = await app.conversations("automated");
  expect(await unseen()).toBe(3);

  await app.call("markSeen", { id: first.id });
  await app.call("markAllSeen", {}, { ...PERSON, mailboxIds: ["another"] });
  expect(await unseen()).toBe(2);
  await app.call("markAllSeen");
  await app.receive(newsletter("Winter"));
  expect(await unseen()).toBe(1);
});
