import { expect, onTestFinished, test, vi } from "vitest";
import { fewAtOnce } from "#platform/base/few-at-once.ts";

test("work waits for a place, which is freed by an end, a failure, or taking too long", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const admit = fewAtOnce(2, 1000);
  const started = [];
  const outcomes = Array.from({ length: 7 }, () =>
    admit(() => {
      started.push(Promise.withResolvers());
      return started.at(-1).promise;
    }).catch(String),
  );
  const startedAfter = (time) => vi.advanceTimersByTimeAsync(time).then(() => started.length);
  expect(await startedAfter(0)).toBe(2);
  started[0].resolve("sent");
  started[1].reject("refused");
  expect(await startedAfter(999)).toBe(4);
  expect(await startedAfter(1)).toBe(6);
  started[2].resolve("late");
  expect(await startedAfter(0)).toBe(6);
  expect(await Promise.all(outcomes.slice(0, 3))).toEqual(["sent", "refused", "late"]);
});
