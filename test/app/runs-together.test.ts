import { expect, test, vi } from "vitest";
import { continueRun } from "#core/runs/continue.ts";
import { runs } from "#core/runs/schema.ts";
import { portsFor } from "#server/worker/ports.ts";
import { flowOf, startApp } from "../support/app.ts";

const flow = flowOf({
  wait: { kind: "wait", amount: 3, unit: "days", next: "remind" },
  remind: { kind: "reply", template: "Do you still need help?" },
});
const SENDERS = ["dana", "eva", "filip", "hana"].map((name) => `${name}@example.com`);

async function waitingRuns() {
  const app = await startApp({ flow });
  await app.receive(SENDERS.map((from) => ({ from })));
  const jobs = (await app.store.db.select().from(runs).orderBy(runs.id)).map(({ id, turn }) => ({ runId: id, turn }));
  const drafted = async () => (await app.pendingDrafts()).map(({ to }) => to).sort();
  return { app, jobs, drafted };
}

test("steps that end together are stored together, and a job that came twice counts once", async () => {
  const { app, jobs, drafted } = await waitingRuns();
  const inserts = vi.spyOn(app.store, "insertAll");
  await Promise.all([...jobs, ...jobs].map((job) => continueRun(app.store, job, portsFor(app.store))));
  expect(await drafted()).toEqual(SENDERS);
  expect(inserts.mock.calls.filter(([, rows]) => rows[0]?.revision).map(([, rows]) => rows.length)).toEqual([4]);
});

test("a step that cannot be stored does not take the others with it", async () => {
  const { app, jobs, drafted } = await waitingRuns();
  const ports = (scope) =>
    scope.address === SENDERS[1] ? Promise.reject(new Error("No")) : portsFor(app.store)(scope);
  const outcomes = await Promise.allSettled(jobs.map((job) => continueRun(app.store, job, ports)));
  expect(outcomes.filter(({ status }) => status === "rejected")).toHaveLength(1);
  expect(await drafted()).toEqual(SENDERS.toSpliced(1, 1));
});
