// Insights with many stored mails: node bench/insights.ts [MAILS] [ROUNDS]
// Set DATABASE_URL to an empty database to measure PostgreSQL.
import { mkdtempSync, rmSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { SCOPES } from "../lib/auth/actor.ts";
import { createConfig } from "../lib/base/config.ts";
import { dialect } from "../lib/db/dialect.ts";
import { openStore } from "../lib/db/store.ts";
import { rollUp } from "../lib/insights/reports/roll-up.ts";
import { perform } from "../lib/operations/perform.ts";
import { storeMails } from "./stored-mail.ts";

const [MAILS = 100_000, ROUNDS = 40] = process.argv.slice(2).map(Number);

const data = mkdtempSync(join(tmpdir(), "sortroom-bench-"));
const env = {
  DATABASE_URL: process.env.DATABASE_URL,
  SORTROOM_ADDRESS: "support@shop.example",
  // Never connected to: no worker runs.
  SORTROOM_IMAP_URL: "imap://support:secret@127.0.0.1:1",
  SORTROOM_SMTP_URL: "smtp://support:secret@127.0.0.1:1",
};
const store = await openStore(createConfig(data, "http://127.0.0.1", env));
const actor = { kind: "person" as const, id: "bench", name: "Bench", userId: null, scopes: SCOPES, mailboxIds: null };
const call = (name: string, input = {}) => perform(name, input, { store, actor });
const rows: Record<string, unknown> = {};
try {
  await storeMails(store, MAILS);
  await measure("insights, with all mail still to count", ROUNDS, () => call("getInsights", { series: true }));
  await measure("counting the rest, once", 1, () => rollUp(store, Number.POSITIVE_INFINITY));
  for (const days of [30, 365])
    await measure(`insights, ${days} days`, ROUNDS, () => call("getInsights", { days, series: true }));
  await measure("CSV, 365 days", ROUNDS, () => call("exportInsights", { days: 365 }));
  await measure("earned sending", ROUNDS, () => call("listEarnedSending"));
  await measure("search for proposals", 1, () => call("findProposals"));
  const { total } = await perform("getInsights", { days: 731 }, { store, actor });
  console.log(`${dialect}, ${total.mails} of ${MAILS} mails counted, load average ${loadavg()[0]?.toFixed(1)}`);
  console.table(rows);
} finally {
  await store.close();
  rmSync(data, { recursive: true });
}

/** CPU is this process's, for one round. The longest block is the most CPU spent between two turns of the event loop. */
async function measure(title: string, rounds: number, work: () => Promise<unknown>) {
  const cpu = () => Object.values(process.threadCpuUsage()).reduce((sum, part) => sum + part) / 1000;
  const began = cpu();
  let [turned, block] = [began, 0];
  const noteTurn = () => {
    const now = cpu();
    [turned, block] = [now, Math.max(block, now - turned)];
  };
  const watching = setInterval(noteTurn, 1);
  const times: number[] = [];
  for (let round = 0; round < rounds; round++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
    noteTurn();
    await setImmediate();
  }
  clearInterval(watching);
  const quantile = (share: number) => Math.round(times.sort((a, b) => a - b)[Math.ceil(rounds * share) - 1] ?? 0);
  rows[title] = {
    "median ms": quantile(0.5),
    "p95 ms": quantile(0.95),
    "CPU ms": Math.round((cpu() - began) / rounds),
    "longest block ms": Math.round(block),
  };
}
