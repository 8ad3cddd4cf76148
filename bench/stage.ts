// The real `sortroom start` between a private Dovecot and an SMTP sink. Linux only: it reads /proc.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startDovecot } from "../test/support/dovecot.ts";
import { OUR_ADDRESS } from "../test/support/mail.ts";
import { startServer } from "../test/support/server.ts";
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

/** Its flow answers every mail automatically. */
export async function setStage(moreEnv: Record<string, string> = {}) {
  const [imap, sink] = await Promise.all([startDovecot(), startSink()]);
  const data = mkdtempSync(join(tmpdir(), "sortroom-bench-"));
  writeFileSync(join(data, "flow.json"), JSON.stringify(FLOW));
  const env = { ...environmentFor(imap, sink), ...moreEnv };
  const server = await startServer({ env, data, args: ["--flow", join(data, "flow.json")] });
  const api = apiAt(server.url);
  await until(async () => (await fetch(`${server.url}/api/health`)).ok);
  return {
    imap,
    sink,
    api,
    usage: () => usageOf(server.pid),
    async stop() {
      await server.stop();
      await Promise.all([imap.stop(), sink.stop()]);
      rmSync(data, { recursive: true });
    },
  };
}

type Imap = Awaited<ReturnType<typeof startDovecot>>;

export function environmentFor(imap: Imap, sink: { url: string }) {
  return {
    DATABASE_URL: process.env.DATABASE_URL,
    SORTROOM_ADDRESS: OUR_ADDRESS,
    SORTROOM_IMAP_URL: imap.url().replace(/\d+$/, imap.serverPort),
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
  for (const mail of mails) await program.append(folder, mail);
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

export async function until(done: () => boolean | Promise<boolean>): Promise<void> {
  for (const deadline = Date.now() + 300_000; !(await done()); await sleep(20)) {
    if (Date.now() > deadline) throw new Error("The benchmark gave up after five minutes.");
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
