// Knowledge search on 10,000 passages. Set DATABASE_URL to an empty database to measure PostgreSQL.
// With SORTROOM_ENCODER naming a folder, queries are encoded and each passage is given two random vectors.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { eq } from "drizzle-orm";
import { deleteDocument, saveDocument } from "#features/knowledge/documents.ts";
import { knowledgePassages } from "#features/knowledge/schema.ts";
import { searchKnowledge } from "#features/knowledge/search.ts";
import { createConfig } from "#platform/base/config.ts";
import { dialect } from "#platform/db/dialect.ts";
import { openStore } from "#platform/db/store.ts";
import { encoderOf } from "#platform/encoder/installed.ts";
import { packVectors } from "#platform/encoder/vectors.ts";

const DOCUMENTS = 100;
const PASSAGES_EACH = 100;
const WORDS_EACH = 80;
const QUERIES = 200;
const VOCABULARY = 20_000;
/** In real text the commonest words are "the" and "se", which search leaves out. */
const SKIPPED_RANKS = 50;
const ENDINGS = ["", "a", "y", "ou", "ách", "ami", "ení", "s", "ed", "ing"];

let seed = 1;
function random(): number {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
}
const pick = <Item>(items: ArrayLike<Item>) => items[Math.floor(random() * items.length)];
const syllable = () => `${pick("bčdfhklmnprřsštvz")}${pick("aáeěiíouy")}`;
const stems = Array.from({ length: VOCABULARY }, () => `${syllable()}${syllable()}${pick("dklmnprstv")}`);
/** By Zipf's law, so that queries meet words that stand in thousands of passages. */
const word = () => `${stems[Math.floor(SKIPPED_RANKS * (VOCABULARY / SKIPPED_RANKS) ** random())]}${pick(ENDINGS)}`;
const words = (count: number) => Array.from({ length: count }, word).join(" ");

const folder = mkdtempSync(join(tmpdir(), "sortroom-bench-"));
const store = await openStore(createConfig(folder, "http://127.0.0.1"));
const ids: string[] = [];
const started = performance.now();
for (let at = 0; at < DOCUMENTS; at++) {
  const text = Array.from({ length: PASSAGES_EACH }, () => `# ${words(2)}\n${words(WORDS_EACH)}`).join("\n");
  ids.push((await saveDocument(store, { title: words(2), text }, { kind: "token", id: "bench", name: "Bench" })).id);
}
console.log(
  `${dialect}: indexed ${DOCUMENTS * PASSAGES_EACH} passages in ${Math.round(performance.now() - started)} ms`,
);

const encoder = await encoderOf(store);
const [sample] = (await encoder?.encode([words(5)])) ?? [];
if (encoder && sample) {
  await store.transaction(async () => {
    for (const { id } of await store.db.select({ id: knowledgePassages.id }).from(knowledgePassages)) {
      const vectors = packVectors([1, 2].map(() => sample.map(() => random() - 0.5)));
      await store.db
        .update(knowledgePassages)
        .set({ encoder: encoder.name, vectors })
        .where(eq(knowledgePassages.id, id));
    }
  });
}

const rows = [];
for (const length of [2, 5, 16]) {
  const times: number[] = [];
  for (let at = 0; at < QUERIES; at++) {
    const query = words(length);
    const start = performance.now();
    await searchKnowledge(store, query, 5, null);
    times.push(performance.now() - start);
  }
  times.sort((a, b) => a - b);
  const at = (share: number) => Number(times[Math.floor(share * (QUERIES - 1))]?.toFixed(1));
  rows.push({ "words in query": length, "median ms": at(0.5), "p95 ms": at(0.95), "slowest ms": at(1) });
}
console.table(rows);

for (const id of dialect === "postgres" ? ids : []) await deleteDocument(store, id);
await store.close();
rmSync(folder, { recursive: true });
