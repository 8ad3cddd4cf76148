import { once } from "node:events";
import { Worker } from "node:worker_threads";
import pLimit from "p-limit";
import { SECOND } from "../base/time.ts";
import { knowledgeError } from "./problems.ts";

const MOST_PAGES = 500;
const LONGEST_READ = 30 * SECOND;
const MOST_MEMORY = 512 * 1024 * 1024;

type Reading = { pages: string[] } | { tooLong: true } | { failure: string };

/** A PDF can unpack to gigabytes or loop for ever, so it is read in a thread that can be stopped. */
const READER = `
  (async () => {
    const { parentPort, workerData: { library, bytes } } = await import("node:worker_threads");
    const { extractText, getDocumentProxy } = await import(library);
    try {
      const pdf = await getDocumentProxy(bytes, { verbosity: 0 });
      parentPort.postMessage(pdf.numPages > ${MOST_PAGES} ? { tooLong: true } : { pages: (await extractText(pdf)).text });
    } catch (error) {
      parentPort.postMessage({ failure: String(error?.name) });
    }
  })();
`;

const inTurn = pLimit(1);

export async function pdfText(name: string, bytes: Uint8Array) {
  const reading = await inTurn(() => read(bytes));
  if (!reading) throw knowledgeError("document-too-complex", { name });
  if ("tooLong" in reading) throw knowledgeError("document-too-large", { name, limit: `${MOST_PAGES} pages` });
  if ("failure" in reading)
    throw knowledgeError(reading.failure === "PasswordException" ? "document-encrypted" : "document-broken", { name });
  const { pages } = reading;
  const unreadPages = pages.flatMap((page, at) => (/\p{L}/u.test(page) ? [] : at + 1));
  if (unreadPages.length === pages.length) throw knowledgeError("document-scanned", { name });
  return { text: pages.join("\n\n"), unreadPages };
}

/** Undefined when it ran out of time or memory. */
async function read(bytes: Uint8Array): Promise<Reading | undefined> {
  const workerData = { library: import.meta.resolve("unpdf"), bytes: new Uint8Array(bytes) };
  const thread = new Worker(READER, { eval: true, workerData, execArgv: [] });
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
