// MCP reads by the official client, against the real server: node bench/mcp.ts [MAILS] [ROUNDS]
// Set DATABASE_URL to an empty database to measure PostgreSQL.
import { mkdtempSync, rmSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { countTokens } from "gpt-tokenizer";
import { createConfig } from "../lib/base/config.ts";
import { dialect } from "../lib/db/dialect.ts";
import { openStore } from "../lib/db/store.ts";
import { authorize } from "../test/support/authorize.ts";
import { startImapServer } from "../test/support/imap-server.ts";
import { startServer } from "../test/support/server.ts";
import { startSmtpServer } from "../test/support/smtp-server.ts";
import { storeMails } from "./stored-mail.ts";

const [MAILS = 10_000, ROUNDS = 60] = process.argv.slice(2).map(Number);
const WARM_UP = 3;

const data = mkdtempSync(join(tmpdir(), "sortroom-bench-"));
const [imap, smtp] = await Promise.all([startImapServer(), startSmtpServer()]);
const env = {
  DATABASE_URL: process.env.DATABASE_URL,
  // A token is bound to this address, and is made before the port is known.
  SORTROOM_URL: "http://localhost",
  SORTROOM_ADDRESS: "support@shop.example",
  SORTROOM_IMAP_URL: imap.url(),
  SORTROOM_SMTP_URL: smtp.url,
};
const store = await openStore(createConfig(data, env.SORTROOM_URL, env));
await storeMails(store, MAILS);
const { token } = await authorize(store);
await store.close();

const server = await startServer({ env, data });
const client = new Client({ name: "Benchmark", version: "1" }, { versionNegotiation: { mode: "auto" } });
const rows: Record<string, unknown> = {};
try {
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", server.url), { requestInit }));
  await measure("tools/list", async () => JSON.stringify((await client.listTools()).tools));
  const [{ conversation }] = JSON.parse(await use("list_waiting")).items;
  const { run } = JSON.parse(await use("read_conversation", { conversation }));
  await measure("list_waiting", () => use("list_waiting"));
  await measure("search_mail, a common word", () => use("search_mail", { q: "refund" }));
  await measure("read_conversation", () => use("read_conversation", { conversation }));
  await measure("explain_run", () => use("explain_run", { run: run.id }));
  await measure("read_flow", () => use("read_flow", { flow: run.flow }));
  await measure("read_insights", () => use("read_insights"));
  console.log(`${dialect}, ${MAILS} mails, ${ROUNDS} rounds, load average ${loadavg()[0]?.toFixed(1)}`);
  console.table(rows);
} finally {
  await client.close();
  await server.stop();
  await Promise.all([imap.stop(), smtp.stop()]);
  rmSync(data, { recursive: true });
}

async function use(name: string, input = {}): Promise<string> {
  const { content, isError } = await client.callTool({ name, arguments: input });
  const text = content.map((part) => (part.type === "text" ? part.text : "")).join("");
  if (isError) throw new Error(text);
  return text;
}

async function measure(name: string, call: () => Promise<string>) {
  const times: number[] = [];
  let answer = "";
  for (let round = -WARM_UP; round < ROUNDS; round++) {
    const start = performance.now();
    answer = await call();
    if (round >= 0) times.push(performance.now() - start);
  }
  times.sort((a, b) => a - b);
  const at = (share: number) => Number(times[Math.ceil(share * times.length) - 1]?.toFixed(1));
  rows[name] = { "median ms": at(0.5), "p95 ms": at(0.95), tokens: countTokens(answer) };
}
