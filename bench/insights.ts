// Insights with many stored mails: node bench/insights.ts [MAILS] [ROUNDS]
// Set DATABASE_URL to an empty database to measure PostgreSQL.
import { mkdtempSync, rmSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { notLike } from "drizzle-orm";
import { SCOPES } from "../lib/auth/actor.ts";
import { createConfig } from "../lib/base/config.ts";
import { shortHash } from "../lib/base/hash.ts";
import { dialect } from "../lib/db/dialect.ts";
import { drafts } from "../lib/db/schema/drafts.ts";
import { mailboxes } from "../lib/db/schema/mailboxes.ts";
import { openStore } from "../lib/db/store.ts";
import { rollUp } from "../lib/insights/reports/roll-up.ts";
import { perform } from "../lib/operations/perform.ts";
import { readArrivals } from "../lib/runs/arrival.ts";
import { ingest } from "../lib/runs/ingest.ts";
import { storeMails } from "./stored-mail.ts";

const [MAILS = 100_000, ROUNDS = 40] = process.argv.slice(2).map(Number);
/** As many as one search reads. A third are like no other; the rest are of ten kinds. */
const EXCHANGES = 3000;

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
  await approveMostDrafts();
  await measure("insights, with all mail still to count", ROUNDS, () => call("getInsights", { series: true }));
  await measure("counting the rest, once", 1, () => rollUp(store, Number.POSITIVE_INFINITY));
  for (const days of [30, 365])
    await measure(`insights, ${days} days`, ROUNDS, () => call("getInsights", { days, series: true }));
  await measure("CSV, 365 days", ROUNDS, () => call("exportInsights", { days: 365 }));
  await measure("earned sending", ROUNDS, () => call("listEarnedSending"));
  await storeHistory();
  await measure(`search for proposals, ${EXCHANGES} replies`, 1, () => call("findProposals"));
  const { total } = await perform("getInsights", { days: 731 }, { store, actor });
  console.log(`${dialect}, ${total.mails} of ${MAILS} mails counted, load average ${loadavg()[0]?.toFixed(1)}`);
  console.log(`${(await perform("listProposals", {}, { store, actor })).total} proposals`);
  console.table(rows);
} finally {
  await store.close();
  rmSync(data, { recursive: true });
}

/** Written straight to the tables, since sending them is not what is measured. */
async function approveMostDrafts() {
  const decidedBy = { kind: actor.kind, id: actor.id, name: actor.name };
  const sent = { status: "sent" as const, decidedBy, approvedRevision: 1, sentAt: Date.now() };
  await store.db.update(drafts).set(sent).where(notLike(drafts.id, "%0"));
}

async function storeHistory() {
  const [mailbox] = await store.db.select().from(mailboxes);
  if (!mailbox) return;
  const word = (seed: number) => shortHash(String(seed)).replace(/\d/g, "a").slice(2, 8);
  const sentence = (seed: number) =>
    `We ${Array.from({ length: 12 }, (_, at) => word((seed * 31 + at ** 3) % 4001)).join(" ")}.`;
  const mail = (direction: "in" | "out", headers: string[], text: string) => {
    const source = Buffer.from(`${headers.join("\r\n")}\r\n\r\n${text}\r\n`);
    return { source, direction, history: true, receivedAt: Date.now() + Number(direction === "out"), location: null };
  };
  for (let first = 0; first < EXCHANGES; first += 250) {
    const delivered = Array.from({ length: 250 }, (_, offset) => first + offset).flatMap((number) => {
      const [kind, them, id] = [
        number % 3 ? number % 10 : number + 10,
        `asker${number}@example.com`,
        `<asked${number}@example.com>`,
      ];
      const answer = `Thank you for writing to our shop. ${[1, 2, 3].map((part) => sentence(kind * 4 + part)).join(" ")}`;
      return [
        mail(
          "in",
          [`From: ${them}`, `To: ${mailbox.address}`, `Message-ID: ${id}`],
          `${sentence(kind * 4)} ${sentence(number)}`,
        ),
        mail("out", [`From: ${mailbox.address}`, `To: ${them}`, `In-Reply-To: ${id}`], answer),
      ];
    });
    await ingest(store, mailbox.id, await readArrivals(mailbox, delivered), async () => ({}));
  }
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
