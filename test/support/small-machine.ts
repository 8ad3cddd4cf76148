import { Worker } from "node:worker_threads";
import { createConfig } from "#platform/base/config.ts";
import { openStore } from "#platform/db/store.ts";
import { startWorker } from "#server/worker/worker.ts";

// The worker as a process of its own. As a kernel would, a thread kills it when it takes more memory than is spare.
const [dataDir, spareMegabytes] = process.argv.slice(2);
const store = await openStore(createConfig(dataDir, "http://127.0.0.1:3000", process.env));
const most = process.memoryUsage.rss() + spareMegabytes * 2 ** 20;
new Worker(`setInterval(() => process.memoryUsage.rss() > ${most} && process.kill(process.pid, "SIGKILL"), 2)`, {
  eval: true,
});
await startWorker(store);
