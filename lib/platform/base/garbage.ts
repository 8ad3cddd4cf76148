import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** On a large machine V8 would let garbage grow to three times the live heap before it collects. */
export function keepHeapSmall(): void {
  setFlagsFromString("--heap-growing-percent=30");
}

/** For a pause in long work, when little is alive. Even a small heap is otherwise left some 80 MB of garbage. */
export function collectGarbage(): void {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
}
