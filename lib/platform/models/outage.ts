import { SortroomError } from "#platform/base/errors.ts";
import { backOff, MINUTE, SECOND } from "#platform/base/time.ts";

/** Fewer could all be the fault of one mail. */
const FAILURES_IN_A_ROW = 5;
/** A key or credit is mended by a person, who then expects the next try to work. */
const LONGEST_WAIT = { unavailable: 5 * MINUTE, account: 10 * SECOND };
const ACCOUNT_FAILURES = ["model-no-credit", "model-bad-key", "model-forbidden"];

/**
 * Backs off once for all callers. While the server is known to fail, a call fails at once and for the same reason;
 * when the wait is over, one call finds out for the others.
 */
export function sharedBackOff() {
  let failures = 0;
  let rounds = 0;
  let outage: { failure: SortroomError; until: number } | undefined;
  let scout: Promise<void> | undefined;

  function note(failure: SortroomError | undefined) {
    const waiting = outage !== undefined && Date.now() < outage.until;
    const transient = failure?.kind === "unavailable";
    if (!failure || !(transient || ACCOUNT_FAILURES.includes(failure.problem.code))) {
      failures = 0;
      if (!waiting) [outage, rounds] = [undefined, 0];
      return;
    }
    const named = Number(failure.problem.values?.retryAt ?? 0);
    failures++;
    if (named) outage = { failure, until: named };
    else if (failures >= FAILURES_IN_A_ROW && !waiting) {
      const longest = transient ? LONGEST_WAIT.unavailable : LONGEST_WAIT.account;
      outage = { failure, until: Date.now() + backOff(rounds++, 2 * SECOND, longest) };
    }
  }

  return async <Result extends { failure?: SortroomError }>(call: () => Promise<Result>): Promise<Result> => {
    while (scout) await scout;
    if (outage && Date.now() < outage.until) {
      const { kind, problem } = outage.failure;
      throw new SortroomError(kind, { ...problem, values: { ...problem.values, retryAt: outage.until } });
    }
    const calling = call().then((result) => {
      note(result.failure);
      return result;
    });
    const over = () => {
      scout = undefined;
    };
    if (outage) scout = calling.then(over, over);
    return calling;
  };
}
