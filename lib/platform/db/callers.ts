import { SECOND } from "#platform/base/time.ts";
import { perStore, type Store } from "./store.ts";

const STILL_THERE = 10 * SECOND;

const lastCall = perStore(() => ({ at: 0 }));

export function noteCaller(store: Store): void {
  lastCall(store).at = Date.now();
}

/** Whether a person or a program is using this process, and so would wait behind a long transaction. */
export function hasCallers(store: Store): boolean {
  return Date.now() - lastCall(store).at < STILL_THERE;
}
