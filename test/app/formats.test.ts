import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { FLOW_FORMAT } from "#engine/flow/flow.ts";
import { readFlow } from "#engine/flow/read-flow.ts";
import { restoreBackup } from "#features/privacy/restore.ts";
import { createConfig } from "#platform/base/config.ts";
import { DATABASE_FILE, dialect } from "#platform/db/dialect.ts";
import { migrationsFor } from "#platform/db/migrations.ts";
import { openStore } from "#platform/db/store.ts";
import { perform } from "#server/operations/perform.ts";
import { PERSON } from "../support/app.ts";
import { freshDatabase } from "../support/database.ts";

const sample = (name) => readFileSync(join(import.meta.dirname, "../formats", name));
const upTo = (last) => Array.from({ length: last }, (_, position) => position + 1);

async function open(format, how) {
  const folder = mkdtempSync(join(tmpdir(), "sortroom-"));
  const file = join(folder, how === "in place" ? DATABASE_FILE : "sample.backup");
  writeFileSync(file, gunzipSync(sample(`database-${format}.backup.gz`)));
  const database = await freshDatabase();
  const store = await openStore(createConfig(folder, "", database.env));
  onTestFinished(() => store.close().then(() => rmSync(folder, { recursive: true })));
  if (how !== "in place") await restoreBackup(store, file);
  return (name, input) => perform(name, input, { store, actor: PERSON });
}

const ways = dialect === "sqlite" ? ["in place", "as a backup"] : ["as a backup"];

test.each(upTo(migrationsFor(dialect).length).flatMap((format) => ways.map((how) => [format, how])))(
  "a database of format %i opens whole, %s",
  async (format, how) => {
    const call = await open(format, how);
    const edited = (await call("listDrafts", { status: "pending" })).items.find(({ revision }) => revision === 2);
    expect(edited).toMatchObject({ text: "Upravená odpověď.", author: { kind: "person" } });
    expect(JSON.stringify(await call("getConversation", { id: edited.conversationId }))).toContain("Volala dnes ráno.");
    expect(await call("listMessages", {})).toMatchObject({ total: format === 1 ? 31 : 32 });
    expect(await call("listSnippets", {})).toMatchObject({ items: [{ text: "Dlouhá 1, Praha" }] });
    expect(await call("listKnowledge", {})).toMatchObject({ items: [{ title: "Vrácení zboží" }] });
    const urgent = (await call("listConversations", { priority: "high", tag: "stálý zákazník" })).items;
    expect(urgent.map(({ id }) => id)).toEqual(format === 1 ? [] : [edited.conversationId]);
    expect(await call("redoRun", { id: edited.runId })).toMatchObject({ place: "approval" });
  },
);

test.each(upTo(FLOW_FORMAT))("a flow file of format %i opens whole", (format) => {
  const file = sample(`flow-${format}.json`);
  expect(Object.keys(readFlow(file).steps)).toEqual(Object.keys(JSON.parse(file).steps));
});
