import { expect, onTestFinished, test, vi } from "vitest";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { createConfig } from "#platform/base/config.ts";
import { newId } from "#platform/base/id.ts";
import { openStore } from "#platform/db/store.ts";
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

  await first.leave();
  await vi.waitFor(() => expect(watchedBy("second")).toBe(5), 30_000);
  expect(overlaps).toEqual([]);
});
