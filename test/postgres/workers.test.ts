import { eq } from "drizzle-orm";
import { expect, onTestFinished, test, vi } from "vitest";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { createConfig } from "#platform/base/config.ts";
import { newId } from "#platform/base/id.ts";
import { leases } from "#platform/db/schema.ts";
import { openStore } from "#platform/db/store.ts";
import { openLeases } from "#platform/jobs/leases.ts";
import { startWorker } from "#server/worker/worker.ts";
import { startApp } from "../support/app.ts";

test("workers share the mailboxes, one watcher each, and one takes over when the other goes", async () => {
  const app = await startApp();
  const [mailbox] = await app.store.db.select().from(mailboxes);
  await app.store.db.insert(mailboxes).values(
    [1, 2, 3, 4].map((number) => ({
      ...mailbox,
      id: newId(),
      address: `${number}@shop.example`,
      source: "browser",
    })),
  );
  await app.stop();

  const watchers = new Map();
  const overlaps = [];
  const watchedBy = (name) => [...watchers.values()].filter((watcher) => watcher === name).length;
  async function join(name) {
    const store = await openStore(createConfig(app.dataDir, "", app.env));
    const worker = await startWorker(store, (_store, { id }) => {
      if (watchers.has(id)) overlaps.push(id);
      watchers.set(id, name);
      return { stop: async () => void watchers.delete(id) };
    });
    let left = null;
    const leave = () => (left ??= worker.stop().then(store.close));
    onTestFinished(leave);
    return { store, leave };
  }

  const first = await join("first");
  await vi.waitFor(() => expect(watchedBy("first")).toBe(5), 30_000);
  const second = await join("second");
  await vi.waitFor(() => expect([watchedBy("first"), watchedBy("second")].sort()).toEqual([2, 3]), 30_000);

  const heard = new Promise((resolve) => second.store.subscribe("inbox", resolve));
  await first.store.publish("inbox", mailbox.id);
  expect(await heard).toBe(mailbox.id);

  await first.store.db.delete(mailboxes).where(eq(mailboxes.id, mailbox.id));
  await first.store.publish("mailboxes", mailbox.id);
  await vi.waitFor(() => expect(watchers.has(mailbox.id)).toBe(false), 30_000);
  await second.store.db.insert(mailboxes).values(mailbox);
  await second.store.publish("mailboxes", mailbox.id);
  await vi.waitFor(() => expect([watchers.has(mailbox.id), watchers.size]).toEqual([true, 5]), 30_000);

  await first.leave();
  await vi.waitFor(() => expect(watchedBy("second")).toBe(5), 30_000);
  expect(overlaps).toEqual([]);
});

test("a renewal reads no list, and still notices a lease that was taken or has run out", async () => {
  const app = await startApp();
  await app.stop();
  const stores = [];
  for (const _each of [1, 2]) stores.push(await openStore(createConfig(app.dataDir, "", app.env)));
  onTestFinished(() => Promise.all(stores.map((store) => store.close())));
  const [one, other] = stores.map(openLeases);
  const { db } = stores[0];
  const names = ["a", "b", "c"];
  const holdings = () => [one, other].map(({ holds }) => names.filter(holds).join(""));
  await other.claim([]);
  for (const process of [one, other]) await process.claim(names);
  expect(holdings()).toEqual(["ab", "c"]);

  const selects = stores.map((store) => vi.spyOn(store.db, "select"));
  for (const process of [one, other]) await process.claim(names);
  const read = selects.flatMap(({ mock }) => mock.calls.map(([columns]) => Object.keys(columns ?? {})));
  expect(read).toEqual(Array(2).fill(["live", "processes"]));

  await db
    .update(leases)
    .set({ expiresAt: Date.now() - 1 })
    .where(eq(leases.name, "a"));
  for (const process of [other, one]) await process.claim(names);
  expect(holdings()).toEqual(["b", "ac"]);
});
