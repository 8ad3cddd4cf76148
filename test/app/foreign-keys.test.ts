import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { restoreBackup } from "#features/privacy/restore.ts";
import { createConfig } from "#platform/base/config.ts";
import { FORMAT_TABLE, migrationsFor } from "#platform/db/migrations.ts";
import { shapes } from "#platform/db/shapes.ts";
import { openStore } from "#platform/db/store.ts";
import { flowOf, startApp } from "../support/app.ts";
import { openReleased, putInPlace, releasedFile } from "../support/released.ts";
import { tablesHolding } from "../support/traces.ts";

const KEYS = shapes().flatMap(({ name: table, columns }) => columns.map((column) => ({ table, ...column })));

test("a column that names a mailbox, conversation, mail, draft or run goes with it, or says here why not", () => {
  const owned = new Set(KEYS.filter(({ owner }) => owner && owner !== "flows").map(({ table }) => table));
  const naming = KEYS.filter(({ name }) => /^(mailbox|conversation|message|draft|run)_id$/.test(name));
  // The spending must add up when a run is gone, so removing a mailbox deletes its calls by name.
  expect([...new Set(naming.map(({ table }) => table))].filter((table) => !owned.has(table))).toEqual(["model_calls"]);

  const withMail = new Set(
    KEYS.filter(({ owner }) => /^(conversations|messages|drafts|runs|eval_cases)$/.test(owner)).map(
      ({ table }) => table,
    ),
  );
  expect(
    naming
      .filter(({ name, table }) => name === "conversation_id" && !withMail.has(table))
      .map(({ table }) => table)
      .sort(),
  ).toEqual([
    // Its watcher needs the row to take the copy out of the Drafts folder.
    "draft_mirrors",
    // These two are KEPT_ON_PURPOSE.
    "eval_cases",
    "memories",
  ]);
});

test("no cascade scans a table once for each mail", () => {
  const model = new Database(":memory:").exec([FORMAT_TABLE, ...migrationsFor("sqlite").flat()].join(";"));
  const scanned = KEYS.filter(({ owner }) => owner && owner !== "mailboxes" && owner !== "flows").filter(
    ({ table, name }) =>
      model.prepare(`explain query plan select * from ${table} where ${name} = ''`).get().detail.startsWith("SCAN"),
  );
  model.close();
  expect(scanned).toEqual([]);
});

/** Copies a row of each table that is to get a foreign key, with new keys and an owner that does not exist. */
function addOrphans(file) {
  for (const { table, name } of KEYS.filter(({ owner }) => owner)) {
    const columns = file.pragma(`table_info(${table})`);
    if (columns.length === 0) continue;
    const model = file.prepare(`select * from ${table}`).get();
    const values = columns.map((column) => {
      const blank = { TEXT: "", BLOB: Buffer.alloc(0) }[column.type] ?? 0;
      const unique =
        column.name === name || (column.type === "TEXT" && (column.pk || /^(key|fingerprint)$/.test(column.name)));
      return unique ? `orphan by ${name}` : model ? model[column.name] : blank;
    });
    file.prepare(`insert into ${table} values (${values.map(() => "?")})`).run(values);
  }
}

/** The waiting work adds rows as soon as it goes on, so these are counted with nothing running. */
async function rowCounts(execute) {
  const counts = {};
  for (const table of new Set(KEYS.filter(({ owner }) => owner).map(({ table }) => table)))
    counts[table] = Number((await execute(`select count(*) from ${table}`).catch(() => [[0]]))[0][0]);
  return counts;
}

async function releasedInPlace(change = undefined) {
  const app = await startApp();
  await app.stop();
  await putInPlace(releasedFile("db", change), app.dataDir, app.env);
  return createConfig(app.dataDir, "http://127.0.0.1:3000", app.env);
}

async function expectEveryRowOfTheRelease(config) {
  const file = new Database(releasedFile("db"));
  const before = await rowCounts(async (query) => file.prepare(query).raw().all());
  file.close();
  const store = await openStore(config);
  onTestFinished(store.close);
  // The upgrade asks for a new count and a new search.
  const recounts = before.recounts + before.counted_conversations;
  expect(await rowCounts(store.driver.execute)).toEqual({ ...before, recounts, proposal_searches: 0 });
  expect(before.agent_events).toBeGreaterThan(0);
  return store;
}

/** A new row's key stands among the noted changes until the worker has read it. */
const holdingOrphans = async (store) =>
  (await tablesHolding(store, /orphan by/)).filter((name) => name !== "changed_groups");

test("the upgrade drops rows that have lost their owner, keeps every other, and then enforces the keys", async () => {
  const store = await expectEveryRowOfTheRelease(await releasedInPlace(addOrphans));
  expect(await holdingOrphans(store)).toEqual(["forgotten_mail"]);
  await expect(store.driver.execute("insert into unindexed_messages values ('none')")).rejects.toThrow(/foreign key/i);
  await store.driver.execute("delete from mailboxes");
  expect(await store.driver.execute("select id from agent_events")).toEqual([]);
});

test("a backup with such rows is restored without them", async () => {
  const app = await openReleased("as a backup", { change: addOrphans });
  expect(await holdingOrphans(app.store)).toEqual(["forgotten_mail"]);
  expect((await app.conversations()).map(({ subject }) => subject)).toContain("Tool call");
});

test("a restore that is refused over the last release's data leaves every row", async () => {
  const config = await releasedInPlace();
  await expect(
    openStore(config, { restore: (store) => restoreBackup(store, releasedFile("backup")) }),
  ).rejects.toMatchObject({
    problem: { code: "restore-over-data" },
  });
  await expectEveryRowOfTheRelease(config);
});

test("removing a mailbox while its reply is leaving keeps no copy of it, and the others go on", async () => {
  const app = await startApp({ flow: flowOf({ reply: { kind: "reply", template: "We have it." } }) });
  const id = await app.addMailbox("sales@shop.example");
  await app.receive({ from: "zdislava@example.com" }, { mailboxId: id });
  await app.receive({ from: "eva@example.com" });
  const [hers, other] = await app.pendingDrafts();
  await new Promise((resolve, reject) => {
    app.smtp.onMail = () => app.call("removeMailbox", { id }).then(resolve, reject);
    app.approve(hers).catch(reject);
  });
  app.smtp.onMail = () => {};
  await app.approve(other);
  await app.restart();
  await app.settle();
  expect(app.sentMail().map(({ to }) => to)).toEqual(["zdislava@example.com", "eva@example.com"]);
  expect(await tablesHolding(app.store, /zdislava/)).toEqual([]);
});
