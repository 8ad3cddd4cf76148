import { flushCompileCache } from "node:module";
import { resolve } from "node:path";
import { inviteFirstAdministrator } from "#features/accounts/join.ts";
import { createConfig } from "#platform/base/config.ts";
import { shrinkHeap } from "#platform/base/garbage.ts";
import { logStrayErrors } from "#platform/base/stray-errors.ts";
import { SECOND } from "#platform/base/time.ts";
import { dialect } from "#platform/db/dialect.ts";
import { lockFolder } from "#platform/db/folder-lock.ts";
import { openStore } from "#platform/db/store.ts";
import { linkThreads } from "#platform/db/thread-link.ts";
import { listen, serve } from "#server/http/server.ts";
import { checkWebSettings } from "#server/http/settings.ts";
import { forPages } from "#server/operations/perform.ts";
import { applyEnvironment } from "#server/worker/environment.ts";
import type { WorkerThread } from "#server/worker/thread.ts";
import { readFlowFile, warningsAbout } from "./flow-file.ts";
import { recordStart, unusable } from "./installation.ts";
import { stopRequested } from "./stop.ts";

export async function start(
  options: { port: number; host: string; data: string; flow?: string },
  worker: WorkerThread,
) {
  logStrayErrors();
  const stopping = stopRequested();
  // A file that has not changed is not published again, so a new check must not stop the start.
  const flow = options.flow ? await readFlowFile(options.flow, { toRun: true }) : undefined;
  const dataDir = resolve(options.data);
  const unlock = await claimFolder(dataDir).catch(unusable(dataDir));
  const { server, url } = await listen(options.host, options.port);
  const config = createConfig(dataDir, url);
  checkWebSettings(config);
  const [link, workersLink] = linkThreads();
  const store = await openStore(config, { link }).catch(unusable(dataDir));
  await recordStart(store);
  const published = await applyEnvironment(store, flow);
  if (flow) for (const warning of warningsAbout(flow, published)) console.warn(`${options.flow}: ${warning}`);
  await store.driver.space?.prepare();
  const invitation = await inviteFirstAdministrator(store);
  await worker.start(config, workersLink);
  const stopServing = await serve(forPages(store, worker.perform), server);

  const behind = store.config.url === url ? "" : ` (listening on ${url})`;
  const welcome = invitation
    ? `\n\nOpen this link to create the first administrator. It works once.\n\n  ${invitation}\n`
    : "";
  console.log(`Sortroom is running at ${store.config.url}${behind}${welcome}`);
  // Node would otherwise save it only at a clean exit.
  flushCompileCache();
  // Loading leaves some 40 MB of garbage.
  setTimeout(shrinkHeap, SECOND).unref();

  await stopping;
  await Promise.all([stopServing(), worker.stop()]);
  await worker.close();
  await store.close();
  unlock?.();
  process.exit(0);
}

/** Processes that share PostgreSQL may share a folder too: it holds nothing that they change. */
async function claimFolder(dataDir: string) {
  return dialect === "sqlite" ? lockFolder(dataDir) : undefined;
}
