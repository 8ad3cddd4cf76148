import { availableParallelism } from "node:os";
import { setFlagsFromString } from "node:v8";

let bursts = 0;

/**
 * For a burst of work that fills two cores. V8's top compiler would take a fifth of them, and finish when the burst is
 * nearly over. Long work, such as a replay, does need it.
 */
export async function withQuickCompiling(work: () => Promise<void>): Promise<void> {
  if (availableParallelism() > 2) return work();
  if (bursts++ === 0) setFlagsFromString("--no-turbofan");
  await work().finally(() => --bursts === 0 && setFlagsFromString("--turbofan"));
}
