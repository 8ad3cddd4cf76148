import pLimit from "p-limit";

/** Starts no more than `most` at a time. Work that takes longer than `patience` goes on, but no longer counts. */
export function fewAtOnce(most: number, patience: number) {
  const limit = pLimit(most);
  return async <Result>(work: () => Promise<Result>): Promise<Result> => {
    const { promise: freed, resolve: free } = Promise.withResolvers<void>();
    await new Promise<void>((admit) =>
      limit(() => {
        admit();
        return freed;
      }),
    );
    const timer = setTimeout(free, patience);
    try {
      return await work();
    } finally {
      clearTimeout(timer);
      free();
    }
  };
}
