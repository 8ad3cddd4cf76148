import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/**
 * On a large machine V8 lets garbage grow to three times the live heap before it collects. Holding that back all the
 * time would slow a backlog by up to a tenth.
 */
export async function withSmallHeap(work: () => Promise<void>): Promise<void> {
  setFlagsFromString("--heap-growing-percent=30");
  await work().finally(() => setFlagsFromString("--heap-growing-percent=0"));
}

/** For a pause in long work, when little is alive. Even a small heap is otherwise left some 80 MB of garbage. */
export function collectGarbage(): void {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
}
