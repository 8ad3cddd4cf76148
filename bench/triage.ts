// `sortroom triage` over mbox files of the given sizes in MB, by default 10 and 100. Linux only: it reads /proc.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packagePath } from "#platform/base/config.ts";
import { mailFrom } from "../test/support/mail.ts";

const TOPICS = ["I would like a refund.", "Where is my parcel?", "When are you open?", "A word about something else."];
const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [10, 100];
const folder = mkdtempSync(join(tmpdir(), "sortroom-bench-"));

const rows = [];
for (const size of sizes) {
  const file = join(folder, "mail.mbox");
  let mails = 0;
  for (let written = 0; written < size * 1e6; mails++) {
    const text = `${TOPICS[mails % TOPICS.length]}\n${`This is the long story of mail ${mails}, told at leisure.\n`.repeat(180)}`;
    const entry = `From dana@example.com Fri Jan  1 09:00:00 2027\n${mailFrom({ subject: `Mail ${mails}`, text })}\n`;
    appendFileSync(file, entry);
    written += entry.length;
  }
  const args = [
    packagePath("bin/sortroom.js"),
    "triage",
    file,
    "--flow",
    packagePath("workflows/shop-support.en.json"),
    "--json",
  ];
  const began = performance.now();
  const child = spawn(process.execPath, args, { env: { PATH: process.env.PATH }, stdio: ["ignore", "pipe", "ignore"] });
  let lines = 0;
  let peak = 0;
  child.stdout.on("data", (chunk: Buffer) => {
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) lines++;
  });
  const watch = setInterval(() => {
    peak = Number(readFileSync(`/proc/${child.pid}/status`, "utf8").match(/VmHWM:\s+(\d+)/)?.[1] ?? peak);
  }, 50);
  child.on("exit", () => clearInterval(watch));
  await once(child, "close");
  if (lines !== mails) throw new Error(`${mails} mails gave ${lines} lines`);
  const seconds = (performance.now() - began) / 1000;
  rows.push({
    MB: size,
    mails,
    seconds: Number(seconds.toFixed(1)),
    "mails/s": Math.round(mails / seconds),
    "peak, MB": Math.round(peak / 1024),
  });
  rmSync(file);
}
console.table(rows);
rmSync(folder, { recursive: true });
