// Time to ready and memory of `sortroom start`, after the first start. Linux only: it reads /proc.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ADMINISTRATOR, startServer } from "../test/support/server.ts";

const PAGES = ["/inbox", "/flows", "/settings/account", "/settings/team"];
const data = mkdtempSync(join(tmpdir(), "sortroom-bench-"));
const megabytes = (pid: number) =>
  Math.round(Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/VmRSS:\s+(\d+)/)?.[1]) / 1024);

const first = await startServer({ data });
const body = JSON.stringify({ ...ADMINISTRATOR, token: new URL(first.link).searchParams.get("token") });
const cookie = (await fetch(`${first.url}/api/auth/join`, { method: "POST", body })).headers
  .getSetCookie()[0]
  .split(";")[0];
await first.stop();

const rows = [];
for (let run = 0; run < 3; run++) {
  const began = performance.now();
  const server = await startServer({ data });
  const ready = { "ready, ms": Math.round(performance.now() - began), "memory, MB": megabytes(server.pid) };
  for (const path of PAGES) await (await fetch(server.url + path, { headers: { cookie } })).text();
  rows.push({ ...ready, "after four pages, MB": megabytes(server.pid) });
  await server.stop();
}
console.table(rows);
rmSync(data, { recursive: true });
