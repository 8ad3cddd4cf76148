import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { indexMessages } from "#core/conversations/message-search.ts";
import { conversations, messages, PLACES, senderRules } from "#core/conversations/schema.ts";
import { totalsOf } from "#core/conversations/totals.ts";
import { removalJob } from "#core/mailboxes/remove.ts";
import { mailboxAccounts, mailboxes } from "#core/mailboxes/schema.ts";
import { DRAFT_STATUSES, drafts } from "#core/outbox/schema.ts";
import { collectChanges } from "#platform/db/changes.ts";
import { flowOf, PERSON, startApp } from "../support/app.ts";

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

test("a large mailbox is disconnected and off the list at once, and the worker deletes its mail", async () => {
  const { app, other } = await busyShop();
  const many = Array.from({ length: 120 }, (_, at) => ({ from: `c${at}@example.com` }));
  await app.receive(many, { mailboxId: other, history: true });
  // The worker cannot take up the job before this commits.
  await app.store.transaction(async () => {
    await app.call("removeMailbox", { id: other });
    expect((await app.call("listMailboxes")).items).toMatchObject([{ id: app.mailboxId }]);
    expect(await app.store.db.select().from(mailboxAccounts)).toMatchObject([{ mailboxId: app.mailboxId }]);
    expect(await app.store.db.$count(conversations)).toBe(126);
  });
  await app.settle();
  expect(await app.store.db.select().from(mailboxes)).toMatchObject([{ id: app.mailboxId }]);
  expect(await app.store.db.$count(conversations)).toBe(3);
});

const COUNTED = [
  ["messages", messages, "direction", ["in", "out"]],
  ["drafts", drafts, "status", DRAFT_STATUSES],
  ["conversations", conversations, "place", PLACES],
];

/** Both before and after the new rows have been noted. */
async function expectExactTotals({ store, settle, mailboxId }) {
  await settle();
  for (let pass = 0; pass < 2; pass++) {
    for (const [kind, table, column, states] of COUNTED) {
      const rows = await store.db.select().from(table);
      for (const mailboxIds of [null, [mailboxId]]) {
        const seen = rows.filter((row) => !mailboxIds || row.mailboxId === mailboxId).map((row) => row[column]);
        const counted = states.map((state) => seen.filter((one) => one === state).length);
        const total = await totalsOf(store, kind, { mailboxIds });
        expect([...states, undefined].map(total), kind).toEqual([...counted, seen.length]);
      }
    }
    await collectChanges(store, Number.POSITIVE_INFINITY);
  }
}

test("totals stay exact as mail is answered, reopened, erased and removed with its mailbox", async () => {
  const { app, other } = await busyShop();
  await expectExactTotals(app);
  const [{ messageId }] = await app.store.db.select().from(messages).orderBy(messages.id);
  await app.receive({ from: "adam@example.com", subject: "Re: From adam", inReplyTo: messageId });
  await app.call("eraseCorrespondent", { address: "dana@example.com" });
  await expectExactTotals(app);
  // The newest rows go, and SQLite gives their numbers to the next.
  await app.call("eraseCorrespondent", { address: "adam@example.com" });
  await app.call("removeMailbox", { id: other });
  await app.receive({ from: "ivo@example.com" });
  await expectExactTotals(app);
  // Enough changes to be folded.
  for (let time = 0; time < 130; time++)
    await app.store.db.update(drafts).set({ status: time % 2 ? "pending" : "rejected" });
  await expectExactTotals(app);
  expect((await app.store.driver.execute("select 1 from tallies")).length).toBeLessThan(100);
});

test("an assistant's totals leave out senders who are kept from models, and what branched from their mail", async () => {
  const { app } = await busyShop();
  await app.store.insertAll(senderRules, [
    { address: "dana@example.com", blocked: false, noModel: true, blockedExcept: [], noModelExcept: [] },
    { address: "eva@example.com", blocked: true, noModel: false, blockedExcept: [], noModelExcept: [] },
  ]);
  const [dana, roman] = await Promise.all(
    ["dana", "roman"].map(async (name) => (await app.conversations()).find(({ address }) => address.startsWith(name))),
  );
  await app.store.db.update(conversations).set({ linkedTo: dana.id }).where(eq(conversations.id, roman.id));
  const list = (name, input) => app.call(name, input, { ...PERSON, kind: "assistant" });
  const pages = [await list("listMessages"), await list("listDrafts"), await list("listDrafts", { status: "sent" })];
  expect(pages.map(({ total, items }) => `${total} ${items.length}`)).toEqual(["4 4", "3 3", "2 2"]);
});
