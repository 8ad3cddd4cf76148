import { setImmediate } from "node:timers/promises";

const SLICE_MS = 10;

/** One after another, leaving the event loop free in between. */
export async function mapInSlices<Item, Result>(
  items: Item[],
  work: (item: Item) => Result | Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  let pausedAt = Number.NEGATIVE_INFINITY;
  for (const item of items) {
    if (performance.now() - pausedAt > SLICE_MS) {
      await setImmediate();
      pausedAt = performance.now();
    }
    results.push(await work(item));
  }
  return results;
}
