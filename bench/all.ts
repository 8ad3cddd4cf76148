// Runs the benchmarks named, or all that need no outside data: npm run bench -- [NAME [ARGUMENT...]]
import { spawnSync } from "node:child_process";
import { cpus } from "node:os";
import { join } from "node:path";

const ALL = [
  "start",
  "backlog",
  "memory",
  "mailboxes",
  "far",
  "import",
  "inbox",
  "triage",
  "replay",
  "knowledge",
  "agent",
  "canvas",
  "disk",
  "bytes",
];
const [only, ...args] = process.argv.slice(2);

console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`);
for (const name of only ? [only] : ALL) {
  console.log(`\n${name}`);
  const { status } = spawnSync(process.execPath, [join(import.meta.dirname, `${name}.ts`), ...args], {
    stdio: "inherit",
  });
  if (status !== 0) process.exitCode = 1;
}
