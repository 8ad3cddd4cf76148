import { eq, gt, isNull, lt, or } from "drizzle-orm";
import pLimit from "p-limit";
import { chunksOf } from "#platform/base/lists.ts";
import { SECOND } from "#platform/base/time.ts";
import { among } from "#platform/db/query.ts";
import { perWorker, type Store } from "#platform/db/store.ts";
import { encoderOf } from "#platform/encoder/installed.ts";
import { packVectors, similarity, unpackVectors } from "#platform/encoder/vectors.ts";
import { partsOf } from "./passages.ts";
import { knowledgePassages } from "./schema.ts";

/** The topic under which changed vectors are published. */
export const VECTORS = "knowledge-vectors";
const LONGEST_ROUND = 3 * SECOND;
const READ_AT_ONCE = 500;

/** Gives vectors to some of the passages that have none, or another encoder's. Until then, words alone find them. */
export async function encodePassages(store: Store): Promise<void> {
  const encoder = await encoderOf(store);
  if (!encoder) return;
  const { id, title, text, encoder: by } = knowledgePassages;
  const waiting = await store.db
    .select({ id, title, text })
    .from(knowledgePassages)
    // Unlike "not equal", these three can use the index.
    .where(or(isNull(by), lt(by, encoder.name), gt(by, encoder.name)))
    .limit(100);
  const deadline = Date.now() + LONGEST_ROUND;
  for (const passage of waiting) {
    // An encoder that fails says so itself, in Settings and the log.
    const vectors = await encoder.encode(partsOf(passage)).catch(() => undefined);
    if (!vectors) break;
    const encoded = { encoder: encoder.name, vectors: packVectors(vectors) };
    await store.transaction(async () => {
      await store.db.update(knowledgePassages).set(encoded).where(eq(id, passage.id));
      await store.publish(VECTORS);
    });
    if (Date.now() > deadline) break;
  }
}

/** By passage, how close its closest part is to the query. Undefined with no encoder. */
export async function closenessTo(store: Store, query: string): Promise<Map<string, number> | undefined> {
  const encoder = await encoderOf(store);
  const [sought] = (await encoder?.encode([query]).catch(() => undefined)) ?? [];
  if (!encoder || !sought) return undefined;
  const closeness = new Map<string, number>();
  for (const [id, vectors] of await vectorsIn(store)(encoder.name, sought.length))
    closeness.set(
      id,
      vectors.reduce((best, vector) => Math.max(best, similarity(sought, vector)), -1),
    );
  return closeness;
}

/** This process's copy. A passage that is changed gets a new id, so only new ids need to be read. */
const vectorsIn = perWorker((store) => {
  const inTurn = pLimit(1);
  let held = { encoder: "", vectors: new Map<string, Float32Array[]>() };
  let current = false;
  store.subscribe(VECTORS, () => {
    current = false;
  });

  async function catchUp(encoder: string, width: number) {
    const { id, vectors: packed, encoder: by } = knowledgePassages;
    const stored = await store.db.select({ id }).from(knowledgePassages).where(eq(by, encoder));
    const known = held.encoder === encoder ? held.vectors : undefined;
    const vectors = new Map(stored.map((row) => [row.id, known?.get(row.id) ?? []]));
    const missing = stored.map((row) => row.id).filter((one) => !known?.has(one));
    for (const ids of chunksOf(missing, READ_AT_ONCE)) {
      for (const row of await store.db.select({ id, packed }).from(knowledgePassages).where(among(id, ids)))
        vectors.set(row.id, unpackVectors(row.packed, width));
      await new Promise(setImmediate);
    }
    held = { encoder, vectors };
  }

  return (encoder: string, width: number) =>
    inTurn(async () => {
      if (current && held.encoder === encoder) return held.vectors;
      current = true;
      await catchUp(encoder, width).catch((error) => {
        current = false;
        throw error;
      });
      return held.vectors;
    });
});
