import { randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { sql } from "drizzle-orm";
import { describe, expect, onTestFinished, test } from "vitest";
import { messages } from "#core/conversations/schema.ts";
import { agentEvents } from "#features/agent/schema.ts";
import { applyRetention } from "#features/privacy/retention.ts";
import { createConfig } from "#platform/base/config.ts";
import { DAY } from "#platform/base/time.ts";
import { updateRow } from "#platform/db/any-table.ts";
import { DATABASE_FILE, dialect } from "#platform/db/dialect.ts";
import { auditLog, files } from "#platform/db/schema.ts";
import { addToIndex, mailWithAllWords, removeFromIndex, scrub } from "#platform/db/search.ts";
import { shapes } from "#platform/db/shapes.ts";
import { openStore } from "#platform/db/store.ts";
import { flowOf, PERSON, startApp } from "../support/app.ts";
import { putInPlace, releasedFile } from "../support/released.ts";
import { scratchFolder } from "../support/scratch.ts";
import { filesHolding } from "../support/traces.ts";

const MB = 2 ** 20;
const flow = flowOf({ sort: { kind: "classify", categories: { thanks: { keywords: ["thanks"] } } } });
const longAgo = () => Date.now() - 40 * DAY;
const thanks = (count) =>
  Array.from({ length: count }, (_, at) => ({ from: `c${at}@example.com`, subject: `Thanks ${at}` }));

test("retention takes large mail a little at a time, and all of it", async () => {
  const app = await startApp({ flow });
  await app.receive(thanks(3), { receivedAt: longAgo() });
  for (const { id } of await app.store.db.select().from(messages))
    await app.store.transaction(() => updateRow(app.store, "messages", { id }, { source: Buffer.alloc(1.5 * MB) }));
  await app.call("setDataPolicy", { keepMailDays: 30 });
  const left = new Set();
  const { publish } = app.store;
  const watched = {
    ...app.store,
    publish: async (...notice) => left.add(await app.store.db.$count(messages)) && publish(...notice),
  };
  await applyRetention(watched);
  expect([...left]).toEqual([2, 1, 0]);
});

test("retention reaches every old trace and audit entry, past those that stay", async () => {
  const app = await startApp({ flow });
  await app.receive({ subject: "A question that still waits" }, { receivedAt: longAgo() });
  await app.receive(thanks(60), { receivedAt: longAgo() });
  await app.receive({ from: "eva@example.com", subject: "New thanks" });
  const all = await app.store.driver.execute("select id, run_id, subject from conversations");
  const step = { visit: 0, position: 0, type: "note", event: {} };
  await app.store.insertAll(
    agentEvents,
    all.map(([conversationId, runId, id]) => ({ ...step, id, conversationId, runId })),
  );
  const entry = { at: longAgo(), actor: PERSON, action: "old", details: {} };
  await app.store.insertAll(
    auditLog,
    Array.from({ length: 1100 }, (_, at) => ({ ...entry, id: String(at) })),
  );
  await app.call("setDataPolicy", { keepTracesDays: 30, keepAuditDays: 30 });
  await applyRetention(app.store);
  const traced = await app.store.db.select().from(agentEvents).orderBy(agentEvents.id);
  expect(traced.map(({ id }) => id)).toEqual(["A question that still waits", "New thanks"]);
  expect(await app.store.db.select().from(auditLog)).toMatchObject([{ action: "setDataPolicy" }]);
});

describe.skipIf(dialect === "postgres")("SQLite's file", () => {
  async function open(dataDir = scratchFolder()) {
    const store = await openStore(createConfig(dataDir, "http://127.0.0.1", {}));
    onTestFinished(store.close);
    const path = join(dataDir, DATABASE_FILE);
    return { store, path, megabytes: () => statSync(path).size / MB };
  }

  /** What stays is stored last, so that it has to be moved. */
  async function fillAndDelete(store) {
    const kept = randomBytes(MB);
    const file = (id, content) => ({ id, name: id, type: "", size: 0, createdAt: 0, content });
    await store.insertAll(files, [file("gone", Buffer.alloc(8 * MB)), file("kept", kept)]);
    await store.driver.execute("delete from files where id = 'gone'");
    return async () => {
      const [[content]] = await store.driver.execute("select content from files where id = 'kept'");
      expect(content.equals(kept)).toBe(true);
      expect(await store.driver.execute("pragma integrity_check")).toEqual([["ok"]]);
    };
  }

  test("shrinks after a deletion, but not under a backup that is reading it", async () => {
    const { store, path, megabytes } = await open();
    const expectWhole = await fillAndDelete(store);
    const backup = new Database(path, { readonly: true }).exec("begin; select * from migrations");
    await store.driver.space.giveBack(Number.POSITIVE_INFINITY);
    const [[free]] = await store.driver.execute("pragma freelist_count");
    expect(free * 4096).toBeGreaterThan(6 * MB);
    backup.close();
    await store.driver.space.giveBack(Number.POSITIVE_INFINITY);
    expect(megabytes()).toBeLessThan(4);
    await expectWhole();
  });

  test("keeps no erased word that an unfinished merge of the search index had already copied", async () => {
    const { store } = await open();
    const wordsOf = (at) => Array.from({ length: 20 }, (_, word) => `w${word}x${at}`);
    const others = Array.from({ length: 200 }, (_, at) => ({ id: String(at), words: wordsOf(at) }));
    await addToIndex(store, "messages", [...others, { id: "erased", words: ["aardvark"] }]);
    await store.driver.execute("insert into search_messages_words_0 (search_messages_words_0) values ('optimize')");
    // Each removal merges one page, and a merge begins once a tenth is gone.
    for (const id of [...others.slice(0, 21).map(({ id }) => id), "erased"])
      await removeFromIndex(store, "messages", [id]);
    await scrub(store);
    expect(filesHolding(store.config.dataDir, /aardvark/)).toEqual([]);
  });

  test("finds words in every part of the search index, and rewrites only the part that an erasure touched", async () => {
    const { store } = await open();
    const { execute } = store.driver;
    await addToIndex(store, "messages", [{ id: "early", words: ["drum", "aardvark"] }]);
    await execute("insert into search_messages values (20000, 'far on')");
    await addToIndex(store, "messages", [{ id: "late", words: ["drums", "zebra"] }]);
    async function found(word) {
      const { matching } = await mailWithAllWords(store, sql`id`, [word]);
      return (await store.db.select({ id: sql`id` }).from(sql`search_messages`).where(matching)).map(({ id }) => id);
    }
    expect((await found("dru")).sort()).toEqual(["early", "late"]);
    await removeFromIndex(store, "messages", ["late"]);
    expect(await execute("select name from search_parts where has_deleted")).toEqual([["search_messages_words_2"]]);
    await scrub(store);
    expect([await found("dru"), filesHolding(store.config.dataDir, /zebra/)]).toEqual([["early"], []]);
  });

  test("of format 1 is rewritten with every row, and shrinks from then on", async () => {
    const dataDir = scratchFolder();
    await putInPlace(releasedFile("db"), dataDir, {});
    const { store, megabytes } = await open(dataDir);
    const rows = () => Promise.all(shapes().map(({ name }) => store.driver.execute(`select * from "${name}"`)));
    const before = await rows();
    await store.driver.space.prepare();
    expect(await rows()).toEqual(before);
    const expectWhole = await fillAndDelete(store);
    await store.driver.space.giveBack(Number.POSITIVE_INFINITY);
    expect(megabytes()).toBeLessThan(4);
    await expectWhole();
  });
});
