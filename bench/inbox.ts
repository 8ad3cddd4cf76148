// Reads and decisions with many stored mails, at rest and during a backlog: node bench/inbox.ts [MAILS] [ROUNDS]
// Set DATABASE_URL to an empty database to measure PostgreSQL.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { putAway } from "#features/privacy/erasure/mention-index.ts";
import { createConfig } from "#platform/base/config.ts";
import { dialect } from "#platform/db/dialect.ts";
import { openStore } from "#platform/db/store.ts";
import { perform } from "#server/operations/perform.ts";
import { authorize } from "../test/support/authorize.ts";
import { startBrowser } from "../test/support/browser.ts";
import { freePort, startDovecot } from "../test/support/dovecot.ts";
import { mailFrom } from "../test/support/mail.ts";
import { inChromium } from "./in-chromium.ts";
import { startSink } from "./sink.ts";
import { apiAt, environmentFor, holdBack, round } from "./stage.ts";
import { setUpShop, storeMails } from "./stored-mail.ts";

const [MAILS = 10_000, ROUNDS = 40] = process.argv.slice(2).map(Number);
const BACKLOG = 15_000;
const WARM_UP = 2;

const data = mkdtempSync(join(tmpdir(), "sortroom-bench-"));
const [imap, sink, port] = await Promise.all([startDovecot(), startSink(), freePort()]);
const env = environmentFor(imap, sink);
const url = `http://127.0.0.1:${port}`;
const store = await openStore(createConfig(data, url, env));
await setUpShop(store);
const { actor, token } = await authorize(store);
const { secret } = await perform(
  "createApiToken",
  { name: "Benchmark", scopes: ["read", "approve"] },
  { store, actor },
);
await storeMails(store, MAILS);
// Or the server would not be at rest for minutes.
await putAway(store, Number.POSITIVE_INFINITY);
await store.close();

const app = await startBrowser({ env, data, args: ["--port", String(port)] });
const api = apiAt(url, secret);
const list = (query: string) => api(`/conversations?limit=30&${query}`);
const listAndCounts = () => Promise.all([list("place=approval&sort=urgency"), api("/status")]);
const mcp = new Client({ name: "Benchmark", version: "1" }, { versionNegotiation: { mode: "auto" } });
const times = new Map<string, Record<string, number[]>>();
try {
  await mcp.connect(
    new StreamableHTTPClientTransport(new URL("/mcp", url), {
      requestInit: { headers: { authorization: `Bearer ${token}` } },
    }),
  );
  const requests = Object.entries(await requestsToTime());
  for (const [name, request] of requests) await measure(name, (number) => timed(() => request(number)));
  await inChromium(app.page, measure);
  await app.page.close();
  await closeManyAndUndo();

  const story = `What are your opening hours?\n${"I would come by on my way from work, within your opening hours.\n".repeat(30)}`;
  await (
    await holdBack(
      imap,
      Array.from({ length: BACKLOG }, (_, number) => mailFrom({ from: `new${number}@example.com`, text: story })),
    )
  )();
  await sleep(500);
  const sentBefore = sink.times.length;
  for (let number = 0; sink.times.length - sentBefore < BACKLOG; number++) {
    for (const [name, request] of requests) {
      record(name, "in a backlog", await timed(() => request(number)));
      await sleep(20);
    }
  }

  console.log(`${dialect}, ${MAILS} stored mails; median / p95 in ms (samples)`);
  console.table(
    Object.fromEntries(
      [...times].map(([name, columns]) => [
        name,
        Object.fromEntries(Object.entries(columns).map(([when, all]) => [when, summary(all)])),
      ]),
    ),
  );
} finally {
  await mcp.close();
  await app.stop();
  await Promise.all([imap.stop(), sink.stop()]);
  rmSync(data, { recursive: true });
}

async function requestsToTime(): Promise<Record<string, (round: number) => Promise<unknown>>> {
  const deep = (await api("/conversations?place=approval&sort=urgency&limit=2000")).next ?? "";
  const search = (words: string | number) => api(`/conversations?limit=30&countUpTo=1000&q=${words}`);
  const queue = (await api("/conversations?place=approval&limit=1000")).items
    .map(({ id }: { id: string }) => id)
    .slice(100);
  const kept = queue.shift();
  let open = await api(`/conversations/${queue.shift()}`);
  return {
    "list and counts": listAndCounts,
    "list, 2,000 rows down": () => list(`place=approval&sort=urgency&cursor=${deep}`),
    "list, newest first": () => list("place=approval"),
    "list, by deadline": () => list("place=approval&sort=deadline"),
    "list, one tag": () => list("place=approval&sort=urgency&tag=complaint&countUpTo=1000"),
    "list, overdue": () => list("due=overdue&sort=deadline"),
    "list, Mine": () => list("place=mine&sort=urgency"),
    "all mail by urgency": () => list("sort=urgency"),
    "open a conversation": () => api(`/conversations/${kept}`),
    async "approve, and open the next"() {
      const [{ id, revision }] = open.drafts;
      [open] = await Promise.all([api(`/conversations/${queue.shift()}`), api(`/drafts/${id}/approve`, { revision })]);
    },
    "search, one match": (number) => search(1_000_000 + number),
    "search, a tenth match": () => search("praskle+misy"),
    "search, all match": () => search("order"),
    "insights, a year": () => api("/insights?days=365"),
    "decisions, a year": () => api("/decisions?days=365"),
    "MCP list_waiting": () => use("list_waiting"),
    "MCP read_conversation": () => use("read_conversation", { conversation: kept }),
    "MCP search_mail": () => use("search_mail", { q: "refund" }),
  };
}

/** Closes all that need a person and takes that back, while the list is read as by a colleague. */
async function closeManyAndUndo() {
  const { conversations } = await api("/selection?place=person");
  let [id, working] = ["", true];
  const reading = (async () => {
    for (; working; await sleep(50)) record("list and counts", "while many are closed", await timed(listAndCounts));
  })();
  const close = async () => ({ id } = await api("/bulk", { conversations, action: { type: "close" } }));
  record(`close ${conversations.length} at once`, "at rest", await timed(close));
  record("undo that", "at rest", await timed(() => api(`/bulk/${id}/undo`, {})));
  working = false;
  await reading;
}

async function use(name: string, input = {}) {
  const { content, isError } = await mcp.callTool({ name, arguments: input });
  if (isError) throw new Error(JSON.stringify(content));
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function measure(name: string, once: (round: number) => Promise<number>) {
  for (let number = 0; number < WARM_UP + ROUNDS; number++) {
    const time = await once(number);
    if (number >= WARM_UP) record(name, "at rest", time);
  }
}

function record(name: string, when: string, time: number) {
  const columns = times.get(name) ?? {};
  times.set(name, { ...columns, [when]: [...(columns[when] ?? []), time] });
}

function summary(all: number[]): string {
  const at = (share: number) => round(all.toSorted((a, b) => a - b)[Math.ceil(share * all.length) - 1] ?? 0, 0);
  return `${at(0.5)} / ${at(0.95)} (${all.length})`;
}
