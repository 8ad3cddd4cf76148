import { once } from "node:events";
import { Worker } from "node:worker_threads";
import pLimit from "p-limit";
import { SECOND } from "#platform/base/time.ts";
import { knowledgeError } from "./problems.ts";

const LONGEST_READ = 30 * SECOND;
const MOST_MEMORY = 512 * 1024 * 1024;

interface Reader {
  /** The package that reads the format. */
  library: string;
  /** The source of an async function of that package and the bytes. */
  read: string;
}

type Reading<Result> = { result: Result } | { failure: string };

const inTurn = pLimit(1);

/** A document can unpack to gigabytes or loop for ever, so it is read in a thread that can be stopped. */
export async function readInThread<Result>(name: string, bytes: Uint8Array, reader: Reader): Promise<Result> {
  const reading = await inTurn(() => run<Result>(bytes, reader));
  if (!reading) throw knowledgeError("document-too-complex", { name });
  if ("result" in reading) return reading.result;
  throw knowledgeError(reading.failure === "PasswordException" ? "document-encrypted" : "document-broken", { name });
}

/** Undefined when it ran out of time or memory. */
async function run<Result>(bytes: Uint8Array, { library, read }: Reader): Promise<Reading<Result> | undefined> {
  const source = `
    (async () => {
      const { parentPort, workerData: { library, bytes } } = await import("node:worker_threads");
      const reading = (${read})(await import(library), bytes);
      parentPort.postMessage(await reading.then((result) => ({ result }), (error) => ({ failure: String(error?.name) })));
    })();
  `;
  const workerData = { library: import.meta.resolve(library), bytes: new Uint8Array(bytes) };
  const thread = new Worker(source, { eval: true, workerData, execArgv: [] });
  const stop = new AbortController();
  const deadline = performance.now() + LONGEST_READ;
  // A thread's own limits do not count buffers, which is where unpacked streams go.
  const ceiling = process.memoryUsage.rss() + MOST_MEMORY;
  const watch = setInterval(() => {
    if (performance.now() > deadline || process.memoryUsage.rss() > ceiling) stop.abort();
  }, 50);
  try {
    const [reading] = await once(thread, "message", { signal: stop.signal });
    return reading;
  } catch (error) {
    return stop.signal.aborted ? undefined : { failure: error instanceof Error ? error.name : "" };
  } finally {
    clearInterval(watch);
    await thread.terminate();
  }
}
