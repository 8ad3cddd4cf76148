import { flushCompileCache } from "node:module";
import { resolve } from "node:path";
import { inviteFirstAdministrator } from "../auth/join.ts";
import { createConfig } from "../base/config.ts";
import { dialect } from "../db/dialect.ts";
import { lockFolder } from "../db/folder-lock.ts";
import { openStore } from "../db/store.ts";
import { listen, serve } from "../http/server.ts";
import { checkWebSettings } from "../http/settings.ts";
import { applyEnvironment } from "../worker/environment.ts";
import { startWorker } from "../worker/worker.ts";
import { readFlowFile } from "./flow-file.ts";
import { recordStart } from "./installation.ts";
import { stopRequested } from "./stop.ts";
import { logStrayErrors } from "./stray-errors.ts";

export async function start(options: { port: number; host: string; data: string; flow?: string }) {
  logStrayErrors();
  const stopping = stopRequested();
  const flow = options.flow ? await readFlowFile(options.flow) : undefined;
  // Processes that share PostgreSQL may share a folder too: it holds nothing that they change.
  const unlock = dialect === "sqlite" ? lockFolder(resolve(options.data)) : undefined;
  const { server, url } = await listen(options.host, options.port);
  const config = createConfig(options.data, url);
  checkWebSettings(config);
  const store = await openStore(config);
  await recordStart(store);
  await applyEnvironment(store, flow);
  const worker = await startWorker(store);
  const link = await inviteFirstAdministrator(store);
  const stopServing = await serve(store, server);

  const behind = store.config.url === url ? "" : ` (listening on ${url})`;
  const welcome = link ? `\n\nOpen this link to create the first administrator. It works once.\n\n  ${link}\n` : "";
  console.log(`Sortroom is running at ${store.config.url}${behind}${welcome}`);
  // Node would otherwise save it only at a clean exit.
  flushCompileCache();

  await stopping;
  await Promise.all([stopServing(), worker.stop()]);
  await store.close();
  unlock?.();
  process.exit(0);
}
