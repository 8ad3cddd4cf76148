/**
 * Makes one call of `work` serve many: items that come while it is busy wait, and go to the next call together. They
 * share its outcome, and the context of whoever came first, so never hand one in from inside a transaction.
 */
export function together<Item, Result>(
  work: (items: Item[]) => Promise<Result>,
  most = Number.POSITIVE_INFINITY,
): (item: Item) => Promise<Result> {
  let gathering: { items: Item[]; outcome: Promise<Result> } | undefined;
  let latest: Promise<void> = Promise.resolve();
  return (item) => {
    if (!gathering || gathering.items.length >= most) {
      const items: Item[] = [];
      const outcome = latest.then(() => {
        if (gathering?.items === items) gathering = undefined;
        return work(items);
      });
      latest = outcome.then(ignore, ignore);
      gathering = { items, outcome };
    }
    gathering.items.push(item);
    return gathering.outcome;
  };
}

function ignore() {}
