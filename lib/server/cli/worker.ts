import { invalid } from "#platform/base/errors.ts";
import { shrinkHeapInLulls } from "#platform/base/garbage.ts";
import { logStrayErrors } from "#platform/base/stray-errors.ts";
import { dialect } from "#platform/db/dialect.ts";
import { startWorker } from "#server/worker/worker.ts";
import { openInstallation, requireSharedSecret } from "./installation.ts";
import { stopRequested } from "./stop.ts";

export async function work(options: { data: string }) {
  if (dialect !== "postgres") {
    throw invalid(
      "worker-needs-postgres",
      "A separate worker needs PostgreSQL.",
      "Set DATABASE_URL, or use `sortroom start`, which runs a worker too.",
    );
  }
  logStrayErrors();
  const stopping = stopRequested();
  const store = await openInstallation(options.data);
  await requireSharedSecret(store);
  const worker = await startWorker(store);
  shrinkHeapInLulls();
  console.log("The Sortroom worker is running.");
  await stopping;
  await worker.stop();
  await store.close();
  process.exit(0);
}
