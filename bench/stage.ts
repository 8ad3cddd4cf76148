// The real `sortroom start` between a private Dovecot and an SMTP sink. Linux only: it reads /proc.
import { chownSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MINUTE } from "#platform/base/time.ts";
import { startDovecot } from "../test/support/dovecot.ts";
import { OUR_ADDRESS } from "../test/support/mail.ts";
import { spawnCli, startServer } from "../test/support/server.ts";
import { startDelay } from "./delay.ts";
import { startSink } from "./sink.ts";

const TOKEN = "a-token-that-only-the-benchmarks-use";

const answer = (category: string) => ({ kind: "reply", template: `Filed under ${category}.`, send: "automatic" });
const FLOW = {
  format: 1,
  name: "Benchmark",
  start: "sort",
  steps: {
    sort: {
      kind: "classify",
      categories: {
        billing: { keywords: ["invoice", "payment"], next: "billing" },
        support: { keywords: ["error", "help"], next: "support" },
      },
      otherwise: "other",
    },
    billing: answer("billing"),
    support: answer("support"),
    other: answer("other"),
  },
};

export type Stage = Awaited<ReturnType<typeof setStage>>;

interface Setting {
  flow?: object;
  dovecot?: Parameters<typeof startDovecot>[0];
  /** Sends IMAP through `line`, which takes this many milliseconds each way. */
  oneWay?: number;
  /** Runs before Sortroom first connects. */
  fill?(imap: Imap): Promise<void>;
}

/** Unless it is given another, its flow answers every mail automatically. */
export async function setStage(moreEnv: Record<string, string> = {}, setting: Setting = {}) {
  const { flow = FLOW, dovecot, oneWay, fill } = setting;
  const [imap, sink] = await Promise.all([startDovecot(dovecot), startSink()]);
  await fill?.(imap);
  const line = await startDelay(imap.serverPort, oneWay ?? 0);
  const data = mkdtempSync(join(tmpdir(), "sortroom-bench-"));
  writeFileSync(join(data, "flow.json"), JSON.stringify(flow));
  const env = { ...environmentFor(imap, sink, oneWay === undefined ? undefined : line.port), ...moreEnv };
  const workers: ReturnType<typeof spawnCli>[] = [];
  const server = await startServer({ env, data, args: ["--flow", join(data, "flow.json")] });
  const api = apiAt(server.url);
  await until(async () => (await fetch(`${server.url}/api/health`)).ok);
  return {
    imap,
    sink,
    api,
    line,
    server,
    usage: () => usageOf(server.pid),
    /** Starts a `sortroom worker` beside it, which needs PostgreSQL. Returns how to read its usage. */
    async addWorker() {
      const worker = spawnCli(["worker", "--data", data], env);
      workers.push(worker);
      process.once("exit", () => worker.child.kill("SIGKILL"));
      await until(() => {
        if (worker.child.exitCode !== null) throw new Error(worker.output.stderr);
        return worker.output.stdout.includes("is running");
      });
      return () => usageOf(worker.child.pid ?? 0);
    },
    async stop() {
      for (const { child } of workers) child.kill();
      await Promise.all([server.stop(), ...workers.map(({ ended }) => ended)]);
      await Promise.all([imap.stop(), sink.stop(), line.stop()]);
      rmSync(data, { recursive: true });
    },
  };
}

export type Imap = Awaited<ReturnType<typeof startDovecot>>;

export function environmentFor(imap: Imap, sink: { url: string }, port = imap.serverPort) {
  return {
    DATABASE_URL: process.env.DATABASE_URL,
    SORTROOM_ADDRESS: OUR_ADDRESS,
    SORTROOM_IMAP_URL: imap.url().replace(/\d+$/, port),
    SORTROOM_SMTP_URL: sink.url,
    SORTROOM_API_TOKEN: TOKEN,
    SORTROOM_AUTO_SENDS_PER_HOUR: "1000000",
  };
}

/** Puts mail in a side folder. The function that it returns copies all of it into INBOX at once. */
export async function holdBack(imap: Imap, mails: Buffer[], user?: string): Promise<() => Promise<unknown>> {
  const folder = `Held ${crypto.randomUUID()}`;
  const program = await imap.client(user);
  await program.mailboxCreate(folder);
  // Far quicker than APPEND.
  const files = join(imap.home, "mail", user ?? OUR_ADDRESS, "Maildir", `.${folder}`, "cur");
  const { uid, gid } = statSync(files);
  for (const [number, mail] of mails.entries()) {
    const file = join(files, `${1e9 + number}.bench,S=${mail.length},W=${mail.length}:2,`);
    writeFileSync(file, mail);
    chownSync(file, uid, gid);
  }
  return async () => {
    await program.mailboxOpen(folder);
    return program.messageCopy("1:*", "INBOX");
  };
}

export function apiAt(url: string, token = TOKEN) {
  return async (path: string, body?: unknown) => {
    const response = await fetch(url + (path.startsWith("/api/") ? path : `/api/v1${path}`), {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: body ? JSON.stringify(body) : undefined,
    });
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    return response.json();
  };
}

export async function until(done: () => boolean | Promise<boolean>, every = 20, patience = 5 * MINUTE): Promise<void> {
  for (const deadline = Date.now() + patience; !(await done()); await sleep(every)) {
    if (Date.now() > deadline) throw new Error(`The benchmark gave up after ${patience / MINUTE} minutes.`);
  }
}

export function usageOf(pid: number) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const megabytes = (name: string) => Math.round(Number(status.match(`${name}:\\s+(\\d+)`)?.[1]) / 1024);
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15).map(Number);
  return {
    memory: megabytes("VmRSS"),
    peak: megabytes("VmHWM"),
    cpu: ((user ?? 0) + (system ?? 0)) / 100,
    files: readdirSync(`/proc/${pid}/fd`).length,
  };
}

export const round = (value: number, digits = 2) => Number(value.toFixed(digits));
