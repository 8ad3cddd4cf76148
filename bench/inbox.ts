// The inbox with many stored mails, over HTTP and in Chromium: node bench/inbox.ts [MAILS] [ROUNDS]
// Set DATABASE_URL to an empty database to measure PostgreSQL.
import { mkdtempSync, rmSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createConfig } from "../lib/base/config.ts";
import { dialect } from "../lib/db/dialect.ts";
import { openStore } from "../lib/db/store.ts";
import { startBrowser } from "../test/support/browser.ts";
import { startImapServer } from "../test/support/imap-server.ts";
import { startSmtpServer } from "../test/support/smtp-server.ts";
import { storeMails } from "./stored-mail.ts";

const [MAILS = 10_000, ROUNDS = 60] = process.argv.slice(2).map(Number);
/** Between one key and the next, as from a person who barely reads. */
const PAUSE = 400;
const WARM_UP = 3;
const TOKEN = "a-token-that-only-this-benchmark-uses";

const data = mkdtempSync(join(tmpdir(), "sortroom-bench-"));
const [imap, smtp] = await Promise.all([startImapServer(), startSmtpServer()]);
const env = {
  DATABASE_URL: process.env.DATABASE_URL,
  SORTROOM_ADDRESS: "support@shop.example",
  SORTROOM_IMAP_URL: imap.url(),
  SORTROOM_SMTP_URL: smtp.url,
  SORTROOM_API_TOKEN: TOKEN,
};
const store = await openStore(createConfig(data, "http://127.0.0.1", env));
await storeMails(store, MAILS);
await store.close();

const app = await startBrowser({ env, data });
const { page } = app;
const rows: Record<string, unknown> = {};
try {
  await overHttp();
  await inChromium();
  console.log(`${dialect}, ${MAILS} mails, ${ROUNDS} rounds, load average ${loadavg()[0]?.toFixed(1)}`);
  console.table(rows);
} finally {
  await app.stop();
  await Promise.all([imap.stop(), smtp.stop()]);
  rmSync(data, { recursive: true });
}

async function overHttp() {
  const waiting = "/conversations?place=approval&limit=30";
  const request = (path: string) => timed(() => api(path));
  await measure("HTTP: counts, list and first conversation", () =>
    timed(async () => {
      const [{ items }] = await Promise.all([api(waiting), api("/status")]);
      await api(`/conversations/${items[0].id}`);
    }),
  );
  let open = await api(`/conversations/${(await api(waiting)).items[0].id}`);
  await measure("HTTP: approve, list and next conversation", () =>
    timed(async () => {
      await api(`/drafts/${open.drafts[0].id}/approve`, { revision: open.drafts[0].revision });
      open = await api(`/conversations/${(await api(waiting)).items[0].id}`);
    }),
  );
  await measure("HTTP: all mail", () => request("/conversations?limit=30"));
  await measure("HTTP: search, one match", (round) =>
    request(`/conversations?limit=30&countUpTo=1000&q=${1_000_000 + round}`),
  );
  await measure("HTTP: search, a tenth match", () => request("/conversations?limit=30&countUpTo=1000&q=praskle+misy"));
  await measure("HTTP: search, all match", () => request("/conversations?limit=30&countUpTo=1000&q=order"));
  await measure("HTTP: filter by category", () => request("/conversations?limit=30&countUpTo=1000&category=refund"));
}

async function inChromium() {
  await page.addInitScript(watchForDrafts);
  const shown = () => page.evaluate(() => window.nextDraft);
  await measure("Chromium: load the page afresh", async () => {
    await page.goto("/inbox", { waitUntil: "commit" });
    await page.waitForFunction(() => "nextDraft" in window);
    return shown();
  });
  await measure("Chromium: open the inbox from another screen", async () => {
    await page.getByRole("link", { name: "Flows" }).click();
    await page.getByRole("heading", { name: "Flows", level: 1 }).waitFor();
    await sleep(PAUSE);
    await page.getByRole("link", { name: "To approve" }).click();
    return shown();
  });
  await measure("Chromium: approve and next", async () => {
    await sleep(PAUSE);
    await page.keyboard.press("a");
    return shown();
  });
}

/** Runs in the page. Times from a key, a click or the start of loading until another draft has been painted. */
function watchForDrafts() {
  const draft = () => document.querySelector("textarea[aria-label='Text of the draft']");
  function watch(start: number) {
    const before = draft();
    window.nextDraft = new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!draft() || draft() === before) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
      });
      observer.observe(document, { childList: true, subtree: true });
    });
  }
  watch(0);
  for (const type of ["keydown", "click"]) addEventListener(type, (event) => watch(event.timeStamp), true);
}

declare global {
  interface Window {
    nextDraft: Promise<number>;
  }
}

async function api(path: string, body?: unknown) {
  const response = await fetch(`${app.url}/api/v1${path}`, {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${TOKEN}`, "content-type": "application/json" },
    body: body ? JSON.stringify(body) : undefined,
  });
  if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
  return response.json();
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function measure(name: string, once: (round: number) => Promise<number>) {
  const times: number[] = [];
  for (let round = 0; round < WARM_UP + ROUNDS; round++) times.push(await once(round));
  const sorted = times.slice(WARM_UP).sort((a, b) => a - b);
  const at = (share: number) => Math.round(sorted[Math.ceil(share * ROUNDS) - 1] ?? Number.NaN);
  rows[name] = { "median ms": at(0.5), "p95 ms": at(0.95) };
}
