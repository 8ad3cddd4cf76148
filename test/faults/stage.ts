import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort, startDovecot } from "../support/dovecot.ts";
import { OUR_ADDRESS } from "../support/mail.ts";
import { replyingWith, startModelServer } from "../support/model-server.ts";
import { spawnCli } from "../support/server.ts";
import { startSmtpServer } from "../support/smtp-server.ts";
import { startWebServer } from "../support/web-server.ts";

const POSTGRES = join(import.meta.dirname, "../../scripts/postgres");
const TOKEN = "fault-run-token-fault-run-token-fault-run";

export const BOOKS = "books@shop.example";
/** Each mail's text, how the model sorts it, and what a reply to it must hold. */
export const MAILS = [
  { text: "Your hours?", asks: ["hours"], reply: "We are open from 9." },
  { text: "What are your hours?", asks: ["hours"], reply: "We are open from 9." },
  { text: "When can I come?", asks: ["hours"], reply: "We are open from 9." },
  { text: "A refund, please", asks: ["refund"], reply: "We will refund it." },
  { text: "Some advice, please", asks: ["advice"], reply: "A model's advice." },
  {
    text: "I want a refund. And your hours?",
    asks: ["refund", "hours"],
    reply: "We will refund it.\n\nWe are open from 9.",
  },
  {
    text: "Send my refund. Can you also change my address?",
    asks: ["refund", "none of these"],
    reply: "We will refund it.\n\nA model's advice.",
  },
];

const flowWith = (shop) => ({
  format: 1,
  name: "Faults",
  start: "sort",
  steps: {
    sort: {
      kind: "classify",
      categories: {
        hours: { keywords: ["hours"], next: "hours" },
        refund: { keywords: ["refund"], next: "refund" },
        advice: { keywords: ["advice"], next: "advice" },
      },
      otherwise: "advice",
    },
    hours: { kind: "reply", template: "We are open from 9.", send: "automatic" },
    refund: { kind: "reply", template: "We will refund it.", next: "books" },
    books: { kind: "forward", to: BOOKS, send: "automatic", next: "pay" },
    pay: { kind: "webhook", url: shop.url, body: { to: "{{ sender.address }}" }, as: "payment", send: "automatic" },
    advice: { kind: "agent", instructions: "Advise." },
  },
});

function sorting({ user }) {
  const [category, ...also] = MAILS.find(({ text }) => user.includes(text)).asks;
  return { json: { category, also } };
}

/** Real Sortroom processes among servers that can be made to fail: one process on SQLite, two on PostgreSQL. */
export async function setStage(database, onTestFinished) {
  const [imap, smtp] = await Promise.all([startDovecot(), startSmtpServer()]);
  const model = await startModelServer(
    (request) => stage.modelFault ?? (request.tools.length > 0 ? replyingWith("A model's advice.") : sorting(request)),
  );
  // It pays whoever it is asked to, and now and then fails afterwards.
  const shop = await startWebServer(
    (_request, id) => ({ status: id % 5 === 0 ? 500 : 201, json: { id } }),
    onTestFinished,
  );
  const disk = mkdtempSync(join(tmpdir(), "sortroom-faults-"));
  // Only root can make a disk small enough to fill.
  const mounted = spawnSync("mount", ["-t", "tmpfs", "-o", "size=256m", "tmpfs", disk]).status === 0;
  chmodSync(disk, 0o755);
  mkdirSync(join(disk, "postgres"));
  writeFileSync(join(disk, "flow.json"), JSON.stringify(flowWith(shop)));
  const postgres = (verb) =>
    execFileSync(POSTGRES, [verb, join(disk, "postgres")], { encoding: "utf8", stdio: "pipe" }).trim();
  const port = await freePort();
  const env = {
    ...model.env,
    DATABASE_URL: database === "postgres" ? postgres("start") : "",
    SORTROOM_ADDRESS: OUR_ADDRESS,
    SORTROOM_IMAP_URL: imap.url(),
    SORTROOM_SMTP_URL: smtp.url,
    SORTROOM_API_TOKEN: TOKEN,
    SORTROOM_AUTO_SENDS_PER_HOUR: "1000000",
    SORTROOM_ALLOWED_HOSTS: shop.host,
    SORTROOM_LEARNING: "off",
    SORTROOM_MODEL_TIMEOUT: "2",
  };
  const data = ["--data", join(disk, "data")];
  const commands = [
    ["start", "--port", String(port), "--flow", join(disk, "flow.json"), ...data],
    ...(env.DATABASE_URL ? [["worker", ...data]] : []),
  ];
  const processes = [];
  const killAll = () => {
    for (const { child } of processes) child.kill("SIGKILL");
  };
  process.once("exit", killAll);

  async function api(path, body = undefined, method = body ? "POST" : "GET") {
    const headers = { authorization: `Bearer ${TOKEN}`, "content-type": "application/json" };
    const response = await fetch(`http://127.0.0.1:${port}/api${path}`, {
      method,
      headers,
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(30_000),
    });
    if (!response.ok) throw new Error(`${path} answered ${response.status}`);
    return response.json();
  }

  const stage = {
    imap,
    smtp,
    shop,
    processes,
    api,
    modelFault: undefined,
    postgres: env.DATABASE_URL ? postgres : undefined,
    ballast: mounted ? join(disk, "ballast") : undefined,
    /** The output of each process that ended without being killed. */
    crashes: [],
    /** Starts whichever process is not running, as a service manager would. */
    revive(count = commands.length) {
      for (const [position, command] of commands.slice(0, count).entries()) {
        const { child, output } = processes[position] ?? {};
        if (child && child.exitCode === null && !child.signalCode) continue;
        if (child && !child.signalCode && output.stdout.includes("is running"))
          stage.crashes.push(output.stderr.slice(-2000));
        processes[position] = spawnCli(command, env);
      }
    },
    async strike() {
      killAll();
      process.off("exit", killAll);
      await Promise.all([...processes.map(({ ended }) => ended), imap.stop(), smtp.stop(), model.stop()]);
      if (stage.postgres) spawnSync(POSTGRES, ["crash", join(disk, "postgres")]);
      if (mounted) spawnSync("umount", [disk]);
      rmSync(disk, { recursive: true, force: true });
    },
  };
  onTestFinished(stage.strike);
  stage.revive(1);
  while (!(await api("/health").catch(() => false))) {
    if (processes[0].child.exitCode !== null) throw new Error(processes[0].output.stderr);
    await sleep(100);
  }
  stage.revive();
  return stage;
}
