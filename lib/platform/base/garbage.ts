import { PerformanceObserver, performance } from "node:perf_hooks";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { getEnvironmentData, setEnvironmentData } from "node:worker_threads";
import pLimit from "p-limit";
import { MINUTE, SECOND } from "./time.ts";

/**
 * On a large machine V8 lets garbage grow to three times the live heap before it collects. Holding that back all the
 * time would slow a backlog by up to a tenth.
 */
export async function withSmallHeap(work: () => Promise<void>): Promise<void> {
  setFlagsFromString("--heap-growing-percent=30");
  await work().finally(() => setFlagsFromString("--heap-growing-percent=0"));
}

let gc: NodeJS.GCFunction | undefined;

/** For a pause in long work, when little is alive. Even a small heap is otherwise left some 80 MB of garbage. */
export function collectGarbage(options: NodeJS.GCOptions = { type: "major" }): void {
  if (!gc) {
    setFlagsFromString("--expose-gc");
    gc = runInNewContext("gc") as NodeJS.GCFunction;
    // With another set of flags, V8 would refuse its cached code.
    setFlagsFromString("--no-expose-gc");
  }
  gc(options);
}

/** Also returns the heap's free pages to the system. */
export const shrinkHeap = () => collectGarbage({ type: "major", flavor: "last-resort" });

const MOST_DEAD_BUFFERS = 8 * 2 ** 20;
/** After each collection it rests for this many times as long. */
const REST = 15;

/** Old buffers hardly fill V8's heap, so it lets 64 MB of them pile up, and the C library keeps what they once took. */
export function collectBuffersEarly(): void {
  const outsideHeap = () => getHeapStatistics().external_memory;
  let least = outsideHeap();
  let restUntil = 0;
  new PerformanceObserver(() => {
    const [size, start] = [outsideHeap(), performance.now()];
    least = Math.min(least, size);
    if (size < least + MOST_DEAD_BUFFERS || start < restUntil) return;
    collectGarbage();
    least = outsideHeap();
    restUntil = performance.now() + REST * (performance.now() - start);
  }).observe({ type: "gc" });
}

const WORTH_GIVING_BACK = 16 * 2 ** 20;

/** V8 shrinks a heap only when its thread has long been idle, which the worker's, with its timers and chores, never is. */
export function shrinkHeapInLulls(): void {
  const heapSize = () => getHeapStatistics().total_heap_size;
  let smallest = heapSize();
  let before = performance.eventLoopUtilization();
  setInterval(() => {
    const isLull = performance.eventLoopUtilization(before).utilization < 0.5;
    if (isLull && heapSize() > smallest + WORTH_GIVING_BACK) {
      shrinkHeap();
      smallest = heapSize();
    }
    before = performance.eventLoopUtilization();
  }, 10 * SECOND).unref();
}

/** How far large work may raise the process above its size at rest before garbage is collected. */
const HEADROOM = 100 * 2 ** 20;
let atRest = 0;

/** Gives garbage back to the system if this many bytes more would not fit. That takes about a tenth of a second. */
export async function makeRoom(bytes: number): Promise<void> {
  if (process.memoryUsage.rss() + bytes <= atRest + HEADROOM) return;
  // Until the next turn, the promises that led here hold their values.
  await setImmediate();
  shrinkHeap();
  const { rss, arrayBuffers } = process.memoryUsage();
  // It rises slowly, since what is left may be another thread's garbage, and the two would drive each other up.
  atRest = Math.min(rss - arrayBuffers, atRest > 0 ? atRest + HEADROOM / 10 : rss);
}

const taken = (getEnvironmentData("large-work") ?? new Int32Array(new SharedArrayBuffer(4))) as Int32Array;
const inTurn = pLimit(1);

/** Threads that start from now on take turns with this one at `aloneInMemory`. */
export function shareMemoryTurns(): void {
  setEnvironmentData("large-work", taken);
}

/**
 * Runs work on something of this many bytes, with room for three copies, while no other such work runs in the process.
 * It must not be nested, or begun in a transaction. Another thread is awaited for a minute, since it may have died.
 */
export function aloneInMemory<Result>(bytes: number, work: () => Result | Promise<Result>): Promise<Result> {
  return inTurn(async () => {
    const deadline = performance.now() + MINUTE;
    while (Atomics.exchange(taken, 0, 1) === 1 && performance.now() < deadline) await sleep(20);
    try {
      await makeRoom(3 * bytes);
      return await work();
    } finally {
      // No other thread can collect this one's garbage.
      await makeRoom(HEADROOM / 2);
      Atomics.store(taken, 0, 0);
    }
  });
}
