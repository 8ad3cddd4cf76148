import { on } from "node:events";
import { Worker } from "node:worker_threads";
import { packagePath } from "#platform/base/config.ts";
import { SECOND } from "#platform/base/time.ts";
import { jsonIn } from "#platform/models/model.ts";
import { ToolFailure } from "./tools/tool.ts";

const COMPUTING_TIME = 2 * SECOND;

type Message =
  { type: "ready" } | { type: "call"; name: string; input: string } | { type: "done" | "failed"; text: string };

/**
 * Runs a script in QuickJS, compiled to WebAssembly, which has no network, files or timers. It gets a thread of its
 * own, because QuickJS cannot interrupt its native functions and a thread can always be ended.
 */
export async function runInSandbox(
  code: string,
  timeout: number,
  callTool: (name: string, input: unknown) => Promise<string>,
): Promise<string> {
  const worker = new Worker(packagePath("bin/sandbox.js"), { workerData: code, env: {}, execArgv: [] });
  const overtime = new AbortController();
  let timer = setTimeout(() => overtime.abort(), timeout);
  const deadline = Date.now() + timeout;
  let computing = COMPUTING_TIME;
  let resumedAt: number | undefined;
  try {
    for await (const [message] of on(worker, "message", { signal: overtime.signal }) as AsyncIterable<[Message]>) {
      clearTimeout(timer);
      computing -= Date.now() - (resumedAt ?? Date.now());
      if (message.type === "done") return message.text;
      if (message.type === "failed") throw new ToolFailure(`The script failed: ${message.text}`);
      if (message.type === "call")
        worker.postMessage(await answerTo(() => callTool(message.name, jsonIn(message.input))));
      resumedAt = Date.now();
      timer = setTimeout(() => overtime.abort(), Math.max(0, Math.min(computing, deadline - resumedAt)));
    }
  } catch (error) {
    if (!overtime.signal.aborted) throw error;
  } finally {
    clearTimeout(timer);
    await worker.terminate();
  }
  throw new ToolFailure("The script ran out of time. Make it do less.");
}

async function answerTo(call: () => Promise<string>) {
  try {
    return { text: await call() };
  } catch (error) {
    if (!(error instanceof ToolFailure)) throw error;
    return { text: error.message, failed: true };
  }
}
