import { expect, test } from "vitest";
import { rerunMany } from "#features/inbox/many.ts";
import { HOUR } from "#platform/base/time.ts";
import { portsFor } from "#server/worker/ports.ts";
import { flowOf, PERSON, startApp } from "../support/app.ts";
import { colleague } from "../support/colleagues.ts";

const from = (name, more = {}) => ({ from: `${name} <${name}@example.com>`, text: `From ${name}`, ...more });
const NONE = { changed: 0, inHand: 0, unfit: 0 };

async function inboxOf(count) {
  const app = await startApp({ flow: flowOf({ answer: { kind: "reply", template: "Hello." } }) });
  const first = await app.receive(Array.from({ length: count }, (_, number) => from(`c${number}`)));
  const select = async (filters = {}) => (await app.call("selectConversations", filters)).conversations;
  const decide = (conversations, action) => app.call("decideConversations", { conversations, action });
  return { app, first, select, decide, counts: async () => (await app.call("getStatus")).counts };
}

test("each decision on many has one undo, which is its author's alone", async () => {
  const { app, select, decide } = await inboxOf(27);
  const bob = await colleague(app, "Bob");
  const rows = async () => (await app.call("listConversations")).items;
  const [before, drafts] = [await rows(), await app.drafts()];
  for (const [action, outcome] of [
    [{ type: "close" }, { view: "done" }],
    [{ type: "reject" }, { view: "person" }],
    [{ type: "snooze", until: Date.now() + HOUR }, { view: "snoozed" }],
    [{ type: "assign", assigneeId: "bob" }, { assigneeId: "bob" }],
    [
      { type: "tag", add: ["sale"], priority: "low" },
      { tags: ["sale"], priority: "low" },
    ],
  ]) {
    const { id, ...result } = await decide(await select({ place: "approval" }), action);
    expect(result).toEqual({ done: 27, skipped: NONE });
    expect(await rows()).toMatchObject(before.map(() => outcome));
    await expect(app.call("undoDecisions", { id }, bob)).rejects.toMatchObject({
      problem: { code: "nothing-to-undo" },
    });
    expect(await app.call("undoDecisions", { id })).toEqual({ undone: 27 });
    expect([await rows(), await app.drafts()]).toEqual([before, drafts]);
  }
});

test("mail that came after the person looked, and a colleague's work, are never closed", async () => {
  const { app, first, select, decide, counts } = await inboxOf(4);
  const { asOf, items } = await app.call("listConversations", { place: "approval" });
  await app.receive([from("newcomer"), from("c0", { text: "One more thing", inReplyTo: first.messageId })]);
  expect(await select({ place: "approval", asOf })).toHaveLength(3);

  const edited = (await app.pendingDrafts()).find(({ to }) => to === "c1@example.com");
  await app.call("editDraft", { id: edited.id, revision: 1, text: "My own words" }, await colleague(app, "Bob"));
  const { id, ...result } = await decide([...items, { id: "gone", seen: "" }], { type: "close" });
  expect(result).toEqual({ done: 2, skipped: { changed: 1, inHand: 1, unfit: 1 } });
  expect(await counts()).toMatchObject({ approval: 3 });

  await app.call("reopenConversation", { id: items[0].id });
  expect(await app.call("undoDecisions", { id })).toEqual({ undone: 1 });
});

test("a rerun begins only after the time to undo, and not where that was used", async () => {
  const { app, select, decide } = await inboxOf(2);
  const due = ({ id }) => rerunMany(app.store, { bulkId: id, by: PERSON }, portsFor(app.store));
  const undone = await decide(await select(), { type: "rerun" });
  await app.settle();
  await app.call("undoDecisions", { id: undone.id });
  await due(undone);
  expect(await app.drafts("stale")).toEqual([]);

  const kept = await decide(await select(), { type: "rerun" });
  await due(kept);
  await due(kept);
  expect((await app.drafts()).map(({ status }) => status)).toEqual(["stale", "stale", "pending", "pending"]);
  await expect(app.call("undoDecisions", { id: kept.id })).rejects.toMatchObject({ kind: "conflict" });
});
