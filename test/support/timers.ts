import { eq } from "drizzle-orm";
import { runs } from "../../lib/db/schema/runs.ts";
import { continueRun } from "../../lib/runs/continue.ts";
import { portsFor } from "../../lib/worker/ports.ts";

/** Does now what every waiting run's timer would do later. */
export async function endWaits(app) {
  for (const { id, turn, halt } of await app.store.db.select().from(runs).where(eq(runs.status, "waiting"))) {
    if (halt.type === "wait") await continueRun(app.store, { runId: id, turn }, portsFor(app.store));
  }
  await app.settle();
}
