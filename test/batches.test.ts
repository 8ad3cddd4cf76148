import { expect, test } from "vitest";
import { inBatches } from "#core/mailboxes/batches.ts";

async function batchesOf(count) {
  const wanted = Array.from({ length: count }, (_, uid) => ({ uid, size: 4000 }));
  const batches = [];
  const keep = async (_fetched, batch) => void batches.push(batch);
  await inBatches(wanted, keep, async () => []);
  expect(batches.flat()).toEqual(wanted);
  return batches.map(({ length }) => length);
}

test("only a backlog begins with a short batch", async () => {
  expect(await batchesOf(160)).toEqual([150, 10]);
  expect(await batchesOf(500)).toEqual([8, 150, 150, 150, 42]);
});
