/** In order, `size` at a time. */
export function chunksOf<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

/** At most so many, evenly from first to last. */
export function spread<Item>(items: Item[], most: number): Item[] {
  const step = items.length / most;
  return step <= 1 ? items : items.filter((_, at) => Math.floor(at / step) !== Math.floor((at - 1) / step));
}

/** The largest group of items that have one key. */
export function commonest<Item>(items: Item[], keyOf: (item: Item) => unknown = (item) => item): Item[] {
  return [...Map.groupBy(items, keyOf).values()].sort((a, b) => b.length - a.length)[0] ?? [];
}
