// The thread that runs one of an agent's scripts; see lib/features/agent/sandbox.ts. It is a file of its own because a thread
// cannot start from inside the bundle.
import { once } from "node:events";
import { parentPort, workerData } from "node:worker_threads";
import variant from "@jitl/quickjs-wasmfile-release-sync";
import { newQuickJSWASMModuleFromVariant, newVariant } from "quickjs-emscripten-core";

const PAGES_IN_A_MEGABYTE = 16;
const LONGEST_TEXT = 200_000;

/** Runs inside QuickJS. Only strings cross the border. */
const PRELUDE = `(async (call, code) => {
  const parsed = (text) => { try { return JSON.parse(text); } catch { return text; } };
  const tools = new Proxy({}, { get: (_, name) => async (input = {}) => parsed(await call(name, JSON.stringify(input))) });
  const result = await (async () => {}).constructor("tools", code)(tools);
  return typeof result === "string" ? result : (JSON.stringify(result) ?? "The script returned nothing.");
})`;

try {
  parentPort.postMessage({ type: "done", text: (await run(workerData)).slice(0, LONGEST_TEXT) });
} catch (error) {
  parentPort.postMessage({ type: "failed", text: String(error?.message ?? error).slice(0, 500) });
}

async function run(code) {
  // QuickJS's own memory limit misses most allocations under WebAssembly, so the memory itself cannot grow further.
  const wasmMemory = new WebAssembly.Memory({ initial: 16 * PAGES_IN_A_MEGABYTE, maximum: 64 * PAGES_IN_A_MEGABYTE });
  const vm = (await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }))).newContext();
  vm.runtime.setMaxStackSize(256 * 1024);
  const waiting = [];
  const call = vm.newFunction("call", (name, input) => {
    const promise = vm.newPromise();
    waiting.push({
      promise,
      name: vm.getString(name).slice(0, 100),
      input: vm.getString(input).slice(0, LONGEST_TEXT),
    });
    return promise.handle;
  });
  parentPort.postMessage({ type: "ready" });
  const script = vm.unwrapResult(
    vm.callFunction(vm.unwrapResult(vm.evalCode(PRELUDE)), vm.undefined, call, vm.newString(code)),
  );
  for (;;) {
    vm.unwrapResult(vm.runtime.executePendingJobs());
    const state = vm.getPromiseState(script);
    if (state.type === "fulfilled") return vm.getString(state.value);
    if (state.type === "rejected") throw vm.dump(state.error) ?? "out of memory";
    if (waiting.length === 0) throw new Error("It waits for something that never happens.");
    const { promise, name, input } = waiting.shift();
    parentPort.postMessage({ type: "call", name, input });
    const [{ text, failed }] = await once(parentPort, "message");
    if (failed) promise.reject(vm.newError(text));
    else promise.resolve(vm.newString(text));
  }
}
