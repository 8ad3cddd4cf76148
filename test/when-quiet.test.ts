import { EventEmitter } from "node:events";
import { afterEach, expect, test, vi } from "vitest";
import { MINUTE, SECOND } from "#platform/base/time.ts";
import { whenQuiet } from "#platform/jobs/when-quiet.ts";

afterEach(() => vi.useRealTimers());

test("work steps aside for mail, but not for ever, and tells whether it is behind", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const events = new EventEmitter();
  const store = { subscribe: (topic, listener) => events.on(topic, listener) };
  const run = whenQuiet(MINUTE, async () => false);
  function after(time, topic) {
    vi.setSystemTime(Date.now() + time);
    events.emit(topic);
    return run(store);
  }
  expect(await run(store)).toBeUndefined();
  expect(await after(SECOND, "flows")).toBe(false);
  expect(await after(SECOND, "inbox")).toBeUndefined();
  expect(await after(MINUTE, "inbox")).toBe(false);
});
