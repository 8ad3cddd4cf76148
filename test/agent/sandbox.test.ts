import { expect, test } from "vitest";
import { runInSandbox } from "#features/agent/sandbox.ts";

const run = (code) => runInSandbox(code, 30_000, async (name, input) => JSON.stringify({ name, input }));

test("a script reaches its tools and nothing else", async () => {
  const code = `const outer = tools.echo.constructor("return globalThis")();
    return [await tools.echo({ a: 1 }), ["fetch", "process", "require", "std", "os"].filter((name) => name in outer),
      await import("node:fs").then(() => "loaded", () => "refused")]`;
  expect(JSON.parse(await run(code))).toEqual([{ name: "echo", input: { a: 1 } }, [], "refused"]);
});

test.concurrent.each([
  ["a pattern that never ends", `/(a+)+$/.test("a".repeat(60) + "b")`, /ran out of time/],
  ["endless allocation", "const kept = []; for (;;) kept.push(new ArrayBuffer(8e6))", /out of memory/],
  ["endless recursion", "const again = () => again(); again()", /stack/],
  ["a promise that is never kept", "await new Promise(() => {})", /never happens/],
  ["a syntax error", "return (", /The script failed/],
])("%s ends with an error for the model", async (_what, code, error) => {
  await expect(run(code)).rejects.toThrow(error);
});
