import { flushCompileCache } from "node:module";
import type { ReadableStream } from "node:stream/web";
import type { Actor } from "#core/operations/actor.ts";
import type { Config } from "#platform/base/config.ts";
import type { ErrorKind, Problem } from "#platform/base/errors.ts";
import { collectBuffersEarly, shrinkHeapInLulls } from "#platform/base/garbage.ts";
import { logStrayErrors } from "#platform/base/stray-errors.ts";
import { knownError } from "#platform/db/failures.ts";
import { openStore, type Store } from "#platform/db/store.ts";
import type { LinkEnd } from "#platform/db/thread-link.ts";
import { startWorker } from "./worker.ts";

// What the worker's thread does when `thread.ts` asks.

/** An error loses its class and its fields on the way to another thread, so one that is fit to show goes as data. */
export type Answer = { output: unknown } | { kind: ErrorKind; problem: Problem };

let store: Store;
let worker: Awaited<ReturnType<typeof startWorker>>;

logStrayErrors();

export const loaded = task(async () => {});

export const start = task(async ({ config, link }: { config: Config; link: LinkEnd }) => {
  store = await openStore(config, { link });
  worker = await startWorker(store);
  flushCompileCache();
  collectBuffersEarly();
  shrinkHeapInLulls();
});

export const performOperation = task(
  async ({
    name,
    input,
    ...call
  }: {
    name: string;
    input: unknown;
    actor: Actor;
    upload?: ReadableStream<Uint8Array>;
  }) => {
    const { perform } = await import("#server/operations/perform.ts");
    // An upload that was never read would keep its channel to the other thread open.
    return perform(name, input, { store, ...call }).finally(() => void call.upload?.cancel().catch(() => {}));
  },
);

export const stop = task(() => worker.stop());

export const close = task(() => store.close());

function task<Given = undefined>(work: (given: Given) => Promise<unknown>): (given: Given) => Promise<Answer> {
  return (given) =>
    work(given).then(
      (output) => ({ output }),
      (error) => {
        const known = knownError(error);
        if (!known) throw error;
        return { kind: known.kind, problem: known.problem };
      },
    );
}
