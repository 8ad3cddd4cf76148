// Times the features through every front door, on a small store and a large one. Linux only: it reads /proc.
// npm run bench -- features BANKING77_FOLDER [FOLDER_THAT_KEEPS_THE_STORES] [MAILS...]
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { rollUp } from "#features/reports/roll-up.ts";
import { createConfig } from "#platform/base/config.ts";
import { openStore } from "#platform/db/store.ts";
import { perform } from "#server/operations/perform.ts";
import { authorize } from "../test/support/authorize.ts";
import { freePort, startDovecot } from "../test/support/dovecot.ts";
import { startModelServer } from "../test/support/model-server.ts";
import { ADMINISTRATOR, runCli, startServer } from "../test/support/server.ts";
import { callEverything } from "./features/calls.ts";
import { shopOf } from "./features/shop.ts";
import { startSink } from "./sink.ts";
import { environmentFor, until, usageOf } from "./stage.ts";

const scratch = mkdtempSync(join(tmpdir(), "sortroom-bench-"));
const [questions = "", kept = scratch, ...asked] = process.argv.slice(2);
const sizes = asked.length > 0 ? asked.map(Number) : [500, 20_000];
const ROUNDS = 5;

const [imap, sink, model] = await Promise.all([startDovecot(), startSink(), startModelServer()]);
const env = { ...environmentFor(imap, sink), DATABASE_URL: undefined };
const rows = new Map<string, Record<string, number>>();
try {
  for (const mails of sizes) await timeAt(mails);
  const slowest = `ms at ${sizes.at(-1)}`;
  console.table(Object.fromEntries([...rows].sort(([, a], [, b]) => (b[slowest] ?? 0) - (a[slowest] ?? 0))));
} finally {
  await Promise.all([imap.stop(), sink.stop(), model.stop()]);
  rmSync(scratch, { recursive: true });
}

/** Until the server has used next to no CPU for so many milliseconds. */
async function atRest(pid: number, quiet = 2000) {
  await until(async () => {
    const before = usageOf(pid).cpu;
    await sleep(quiet);
    return usageOf(pid).cpu - before < quiet / 20_000;
  });
}

async function storeOf(mails: number): Promise<string> {
  const [shop, folder, data] = [shopOf(questions, mails), join(kept, `${mails}`), join(kept, "filling")];
  model.script = shop.model;
  if (existsSync(folder)) return folder;
  rmSync(data, { recursive: true, force: true });
  await shop.fill(data, env, model.env);
  const server = await startServer({ env: { ...env, ...model.env }, data });
  await atRest(server.pid);
  await server.stop();
  const store = await openStore(createConfig(data, server.url, env));
  await rollUp(store, Number.POSITIVE_INFINITY);
  await store.close();
  renameSync(data, folder);
  return folder;
}

async function timeAt(mails: number) {
  const [data, port] = [join(scratch, `copy of ${mails}`), await freePort()];
  const url = `http://127.0.0.1:${port}`;
  cpSync(await storeOf(mails), data, { recursive: true });
  const store = await openStore(createConfig(data, url, env));
  const { actor, token } = await authorize(store);
  const { secret } = await perform(
    "createApiToken",
    { name: "Benchmark", scopes: ["read", "draft", "design", "publish", "admin"] },
    { store, actor },
  );
  await store.close();

  const { NODE_OPTIONS } = process.env;
  const server = await startServer({ env: { ...env, ...model.env, NODE_OPTIONS }, data, args: ["--port", `${port}`] });
  async function send(path: string, headers: Record<string, string>, body?: object) {
    const isFile = body instanceof Buffer;
    const response = await fetch(url + path, {
      headers: { origin: url, "content-type": isFile ? "text/csv" : "application/json", ...headers },
      ...(body && { method: "POST", body: isFile ? new Uint8Array(body) : JSON.stringify(body) }),
      redirect: "error",
    });
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    return response;
  }
  const bodyOf = (response: Response) =>
    response.headers.get("content-type")?.includes("json") ? response.json() : response.blob();
  const signedIn = await send("/api/auth/sign-in/email", {}, ADMINISTRATOR);
  const cookie = signedIn.headers
    .getSetCookie()
    .map((line) => line.split(";")[0])
    .join("; ");
  const mcp = new Client({ name: "Benchmark", version: "1" }, { versionNegotiation: { mode: "auto" } });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await mcp.connect(new StreamableHTTPClientTransport(new URL("/mcp", url), { requestInit }));

  /** Of the server, and of the commands that have ended. */
  function cpuSoFar() {
    const [user = 0, system = 0] = readFileSync("/proc/self/stat", "utf8").split(" ").slice(15, 17).map(Number);
    return 1000 * usageOf(server.pid).cpu + 10 * (user + system);
  }
  /** A stall is the most CPU time that the pages' thread spent between two answers to a bystander. */
  async function watched<Result>(work: () => Promise<Result>) {
    const spent = () => Number.parseInt(readFileSync(`/proc/${server.pid}/schedstat`, "utf8"), 10) / 1e6;
    const [began, cpuBefore] = [performance.now(), cpuSoFar()];
    let [ms, stall, last] = [0, 0, spent()];
    const working = work().finally(() => (ms = performance.now() - began));
    while (ms === 0) {
      await Promise.race([working, sleep(25)]);
      await send("/api/live", {}).then(bodyOf);
      [stall, last] = [Math.max(stall, spent() - last), spent()];
    }
    return { result: await working, ms, stall, cpu: cpuSoFar() - cpuBefore };
  }
  function record(name: string, figures: Record<string, number>) {
    const columns = Object.entries(figures).map(([column, value]) => [`${column} at ${mails}`, Math.round(value)]);
    rows.set(name, { ...rows.get(name), ...Object.fromEntries(columns) });
  }

  try {
    await atRest(server.pid);
    await callEverything(
      {
        call: (name, input = {}) => send(`/api/call/${name}`, { cookie }, input).then(bodyOf),
        api: (path, body) => send(`/api/v1${path}`, { authorization: `Bearer ${secret}` }, body).then(bodyOf),
        page: (path) => send(path, { cookie }).then(bodyOf),
        async mcp(name, input) {
          const { content, isError } = await mcp.callTool({ name, arguments: { ...input } });
          if (isError) throw new Error(`${name}: ${JSON.stringify(content)}`);
        },
        async cli(...args) {
          const { code, stderr } = await runCli(args);
          if (code !== 0) throw new Error(stderr);
        },
        async read(name, work) {
          const all = [];
          for (let round = 0; round < ROUNDS; round++) all.push(await watched(work));
          record(name, {
            ms: all.map(({ ms }) => ms).sort((a, b) => a - b)[Math.floor(ROUNDS / 2)] ?? 0,
            CPU: all.reduce((sum, { cpu }) => sum + cpu, 0) / ROUNDS,
            stall: Math.max(...all.map(({ stall }) => stall)),
          });
        },
        async once(name, work) {
          await atRest(server.pid, 300);
          const { result, ms, cpu, stall } = await watched(work);
          record(name, { ms, CPU: cpu, stall });
          return result;
        },
      },
      data,
      mails,
    );
  } finally {
    await mcp.close();
    await server.stop();
  }
}
