import { expect, test } from "vitest";
import { indexMessages } from "#core/conversations/message-search.ts";
import { removalJob } from "#core/mailboxes/remove.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { drafts } from "#core/outbox/schema.ts";
import { flowOf, startApp } from "../support/app.ts";

async function busyShop() {
  const app = await startApp({ flow: flowOf({ answer: { kind: "reply", template: "Noted." } }) });
  const other = await app.addMailbox("sales@shop.example");
  const from = (...names) => names.map((name) => ({ from: `${name}@example.com`, subject: `From ${name}` }));
  await app.receive(from("adam", "dana", "eva"));
  await app.receive(from("petr", "roman"), { mailboxId: other });
  await app.receive(from("olga"), { mailboxId: other, history: true });
  const [adam, dana, , petr] = await app.pendingDrafts();
  for (const draft of [adam, dana, petr]) await app.approve(draft);
  await app.settle();
  return { app, other };
}

test("the pages of drafts hold each one once, newest first", async () => {
  const { app } = await busyShop();
  const first = await app.call("listDrafts", { limit: 3 });
  const second = await app.call("listDrafts", { limit: 3, cursor: first.next });
  const names = [...first.items, ...second.items].map(({ to }) => to.split("@")[0]);
  expect([names, second.next]).toEqual([["roman", "petr", "eva", "dana", "adam"], null]);
});

test("a status that thousands of drafts have lists only those", async () => {
  const { app } = await busyShop();
  const [sent] = await app.drafts("sent");
  const [row] = (await app.store.db.select().from(drafts)).filter(({ id }) => id === sent.id);
  await app.store.insertAll(
    drafts,
    Array.from({ length: 2000 }, (_, at) => ({ ...row, id: `00${at}` })),
  );
  const { total, items } = await app.call("listDrafts", { status: "sent", limit: 3 });
  expect([total, ...items.map(({ to }) => to.split("@")[0])]).toEqual([2003, "petr", "dana", "adam"]);
});

test("a mailbox's removal that a crash cut short is finished by the worker, search index included", async () => {
  const { app, other } = await busyShop();
  await indexMessages(app.store, Number.POSITIVE_INFINITY);
  await removalJob.enqueue(app.store, { id: other });
  await app.settle();
  expect(await app.store.db.select().from(mailboxes)).toMatchObject([{ id: app.mailboxId }]);
  expect(await app.conversations()).toHaveLength(3);
  expect(await app.store.driver.execute("select id from search_messages")).toHaveLength(3);
});
