// Replays 10,000 stored mails through a rules flow and its draft. Set DATABASE_URL to an empty database to measure PostgreSQL.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout } from "node:timers/promises";
import { newMailbox } from "#core/mailboxes/new-mailbox.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { SCOPES } from "#core/operations/actor.ts";
import { createFlow } from "#features/flows/publish.ts";
import { continueReplay, replayJob } from "#features/replay/replay.ts";
import { createConfig } from "#platform/base/config.ts";
import { dialect } from "#platform/db/dialect.ts";
import { openStore } from "#platform/db/store.ts";
import { workLane } from "#platform/jobs/jobs.ts";
import { OTHER_JOBS } from "#platform/jobs/lanes.ts";
import { perform } from "#server/operations/perform.ts";
import { portsFor } from "#server/worker/ports.ts";

const MAILS = 10_000;
const ROWS = 100_000;
const ASKS = [
  "Kde je moje objednávka č. N?",
  "Where is order N?",
  "I want a refund.",
  "Chci zboží reklamovat.",
  "Faktura N",
  "Are you open?",
];
const FILLER = "Dobrý den, píšu vám kvůli nákupu z minulého týdne a budu rád za brzkou odpověď. ".repeat(8);

const flow = (refundWords: string[]) => ({
  format: 1 as const,
  name: "Rules",
  start: "invoice",
  steps: {
    invoice: {
      kind: "if",
      branches: [{ conditions: [{ field: "subject", test: "contains", value: "faktura" }], next: "file" }],
      otherwise: "sort",
    },
    file: { kind: "label", label: "Invoices" },
    sort: {
      kind: "classify",
      categories: {
        order: { keywords: ["order", "objednáv*"], next: "find" },
        refund: { keywords: refundWords, next: "refund" },
      },
    },
    find: { kind: "extract", fields: { number: { type: "order-number" } }, next: "look" },
    look: { kind: "lookup", table: "orders", column: "order", key: "number", next: "status" },
    status: { kind: "reply", template: "Hello {{ sender.name }}, order {{ number }} is {{ row.status }}." },
    refund: { kind: "reply", template: "Hello {{ sender.name }}, we have your request." },
  },
});

const dataDir = mkdtempSync(join(tmpdir(), "sortroom-bench-"));
const store = await openStore(createConfig(dataDir, "http://127.0.0.1", { DATABASE_URL: process.env.DATABASE_URL }));
const actor = { kind: "person" as const, id: "bench", name: "Bench", userId: null, scopes: SCOPES, mailboxIds: null };
const results: Record<string, object> = {};

async function measure(name: string, work: () => Promise<unknown>) {
  const delay = monitorEventLoopDelay({ resolution: 5 });
  delay.enable();
  await setTimeout(20);
  const [began, cpuBefore] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(cpuBefore);
  const seconds = (milliseconds: number) => Math.round(milliseconds / 10) / 100;
  results[name] = {
    "wall s": seconds(performance.now() - began),
    "CPU s": seconds((user + system) / 1000),
    "longest stall ms": Math.round(delay.max / 1e6),
  };
}

async function* lines(count: number, line: (at: number) => string, head = "") {
  yield Buffer.from(head);
  for (let at = 0; at < count; at++) yield Buffer.from(line(at));
}

const id = await createFlow(store, flow(["refund"]), actor);
const mailbox = { ...newMailbox("support@shop.example"), flowId: id };
await store.db.insert(mailboxes).values(mailbox);

const row = (at: number) => `${1_000_000 + at};c${at}@example.com;shipped;${at % 900},50\n`;
await measure(`store a table of ${ROWS} rows`, () =>
  perform(
    "saveTable",
    { name: "orders", addressColumn: "email" },
    { store, actor, upload: lines(ROWS, row, "order;email;status;total\n") },
  ),
);

function mail(at: number) {
  const ask = ASKS[at % ASKS.length]?.replace("N", String(1_000_000 + at));
  const date = new Date(Date.now() - at * 60_000).toUTCString();
  return `From x Mon Mar 16 10:00:00 2026\nFrom: Customer <c${at}@example.com>\nTo: ${mailbox.address}\nSubject: ${ask}\nDate: ${date}\nMessage-ID: <${at}@example.com>\nContent-Type: text/plain; charset=utf-8\n\n${FILLER}\n${ask}\n\n`;
}
await measure(`import ${MAILS} mails`, () =>
  perform("uploadHistory", { mailboxId: mailbox.id }, { store, actor, upload: lines(MAILS, mail) }),
);

await perform("saveFlowDraft", { id, base: 1, definition: flow(["refund", "reklam*"]) }, { store, actor });
const stop = workLane(
  store,
  OTHER_JOBS,
  [replayJob.handledBy((job) => continueReplay(store, job, portsFor(store)))],
  () => 1,
);
const latest = () => perform("getReplay", { id }, { store, actor });
await measure(`replay ${MAILS} mails, before and after`, async () => {
  await perform("startReplay", { id }, { store, actor });
  while ((await latest())?.status === "running") await setTimeout(100);
});

const replay = await latest();
console.log(
  `${dialect}: ${replay?.done} replayed, ${replay?.changedCount} changed route; outcomes after:`,
  replay?.after.outcomes,
);
console.table(results);
await stop();
await store.close();
rmSync(dataDir, { recursive: true });
