// How often knowledge search finds the right passage, by words alone and with the encoder that SORTROOM_ENCODER names.
// The passages and questions are model-written and model-labelled. The ranking was tuned on the other half of them.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isNull } from "drizzle-orm";
import { saveDocument } from "#features/knowledge/documents.ts";
import { encodePassages } from "#features/knowledge/meaning.ts";
import { knowledgePassages } from "#features/knowledge/schema.ts";
import { searchKnowledge } from "#features/knowledge/search.ts";
import { createConfig } from "#platform/base/config.ts";
import { openStore } from "#platform/db/store.ts";
import { installed } from "#platform/encoder/installed.ts";

const KINDS = ["The passage's own words", "Other words", "The other language"];
const notes: [title: string, text: string, ...questions: string[]][] = JSON.parse(
  readFileSync(join(import.meta.dirname, "knowledge/shop.json"), "utf8"),
);
const heldOut = notes.filter((_, at) => at % 2 === 1);

const folder = mkdtempSync(join(tmpdir(), "sortroom-bench-"));
const env = { ...process.env, SORTROOM_ENCODER: "off" };
const store = await openStore(createConfig(folder, "http://127.0.0.1", env));
for (const [title, text] of notes)
  await saveDocument(store, { title, text }, { kind: "token", id: "bench", name: "Bench" });
await measure("By words");

env.SORTROOM_ENCODER = process.env.SORTROOM_ENCODER || "on";
while (await store.db.$count(knowledgePassages, isNull(knowledgePassages.encoder))) {
  const state = await installed(store).follow();
  if (state.status !== "ready" && state.status !== "downloading")
    throw new Error(`No encoder: ${JSON.stringify(state)}`);
  await Promise.all([encodePassages(store), sleep(100)]);
}
await measure("By words and meaning");
await installed(store).stop();
await store.close();
rmSync(folder, { recursive: true });

async function measure(how: string) {
  const rows = [];
  for (const [kind, asked] of KINDS.entries()) {
    const ranks: number[] = [];
    for (const [title, , ...questions] of heldOut) {
      const found = await searchKnowledge(store, questions[kind] ?? "", 3, null);
      ranks.push(found.findIndex((passage) => passage.title === title));
    }
    const count = (test: (rank: number) => boolean) => ranks.filter(test).length;
    rows.push({
      "asked in": asked,
      of: ranks.length,
      first: count((rank) => rank === 0),
      "in the first three": count((rank) => rank >= 0),
    });
  }
  console.log(how);
  console.table(rows);
}
