import { expect, onTestFinished, test, vi } from "vitest";
import { createConfig } from "#platform/base/config.ts";
import { settings } from "#platform/db/schema.ts";
import { openStore } from "#platform/db/store.ts";
import { startApp } from "../support/app.ts";

async function twoStores() {
  const app = await startApp();
  await app.stop();
  const stores = [];
  for (const _each of [1, 2]) stores.push(await openStore(createConfig(app.dataDir, "", app.env)));
  onTestFinished(() => Promise.all(stores.map((store) => store.close())));
  return stores;
}

/** Holds the lock until the returned function is called. */
async function hold(store, lock) {
  const [held, freed] = [Promise.withResolvers(), Promise.withResolvers()];
  const ended = store.transaction(() => {
    held.resolve();
    return freed.promise;
  }, lock);
  await held.promise;
  return () => {
    freed.resolve();
    return ended;
  };
}

const advisoryWaits = async ({ driver }) =>
  (
    await driver.execute(
      "select count(*)::int from pg_stat_activity where datname = current_database() and wait_event = 'advisory'",
    )
  )[0][0];

test("transactions that wait for a busy mailbox keep their order, and leave the connections to others", async () => {
  const [store, other] = await twoStores();
  const free = await hold(other, "Jana's \\ mailbox");
  const order = [];
  const numbers = Array.from({ length: 30 }, (_, number) => number);
  const waiting = numbers.map((number) => store.transaction(async () => order.push(number), "Jana's \\ mailbox"));
  await vi.waitFor(async () => expect(await advisoryWaits(store)).toBe(1), 10_000);
  expect(await store.transaction(async () => order.length, "another mailbox")).toBe(0);

  await Promise.all([free(), ...waiting]);
  expect(order).toEqual(numbers);
});

test("a single statement gets through while more mailboxes wait than there are connections", async () => {
  const [store, other] = await twoStores();
  const free = await hold(other, "new-mail");
  const waiting = Array.from({ length: 30 }, (_, mailbox) =>
    store.transaction(() => store.transaction(async () => {}, "new-mail"), `mailbox ${mailbox}`),
  );
  await vi.waitFor(async () => expect(await advisoryWaits(store)).toBe(7), 10_000);
  await Promise.all([free(), ...waiting]);
});

test("another process hears a notice as it was written, and only if its transaction commits", async () => {
  const [store, other] = await twoStores();
  const heard = [];
  other.subscribe("test", (key) => heard.push(key));
  const undone = store.transaction(async () => {
    await store.publish("test", "undone");
    throw new Error("No");
  }, "lock");
  await expect(undone).rejects.toThrow("No");
  const key = `'; select 1; -- \\ "ž" $1`;
  await store.transaction(() => store.publish("test", key), "lock");
  await store.transaction(() => store.publish("test", "by itself"));
  await vi.waitFor(() => expect(heard).toEqual([key, "by itself"]), 10_000);
});

test("a table that has grown is analyzed without waiting for autovacuum", async () => {
  const [store] = await twoStores();
  const { execute } = store.driver;
  await execute("alter table settings set (autovacuum_enabled = false)");
  await execute("vacuum analyze settings");
  await store.insertAll(
    settings,
    Array.from({ length: 500 }, (_, number) => ({ key: `test ${number}`, value: "x".repeat(500) })),
  );
  await vi.waitFor(async () => {
    const [[rows]] = await execute("select reltuples from pg_class where oid = 'settings'::regclass");
    expect(rows).toBeGreaterThanOrEqual(500);
  }, 10_000);
});
