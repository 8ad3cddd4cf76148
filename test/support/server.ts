import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const ROOT = join(import.meta.dirname, "../..");
const ENTRY = join(ROOT, process.env.SORTROOM_DEV ? "lib/server/cli/main.ts" : "bin/sortroom.js");

export const ADMINISTRATOR = { name: "Alena Nováková", email: "alena@shop.example", password: "correct horse battery" };

/** The real command, in a process of its own that inherits none of the developer's Sortroom settings, and downloads nothing. */
export function spawnCli(args, env = {}) {
  const { PATH, HOME, SORTROOM_DEV } = process.env;
  const child = spawn(process.execPath, [ENTRY, ...args], {
    env: { PATH, HOME, SORTROOM_DEV, SORTROOM_ENCODER: "off", ...env },
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  const ended = once(child, "close").then(([code]) => ({ code, ...output }));
  return { child, output, ended };
}

export function runCli(args, env = {}) {
  return spawnCli(args, env).ended;
}

/** `sortroom start` on a free port. Without `data` it gets a temporary folder, which `stop` removes. */
export async function startServer({ env = {}, args = [], data = undefined } = {}) {
  const dataDir = data ?? mkdtempSync(join(tmpdir(), "sortroom-"));
  const { child, output, ended } = spawnCli(["start", "--port", "0", "--data", dataDir, ...args], env);
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  await new Promise((resolve, reject) => {
    child.stdout.on("data", () => output.stdout.includes("Sortroom is running") && resolve());
    ended.then(({ code, stderr }) => reject(new Error(`sortroom start ended with ${code}:\n${stderr}`)));
  });
  return {
    url: output.stdout.match(/(?<=listening on )[^)]+/)?.[0] ?? output.stdout.match(/(?<=running at )\S+/)[0],
    /** The first administrator's one-time link, while there is no account. */
    link: output.stdout.match(/\S+\/welcome\?\S+/)?.[0],
    dataDir,
    pid: child.pid,
    output,
    ended,
    async stop() {
      child.kill("SIGTERM");
      const result = await ended;
      process.off("exit", kill);
      if (!data) rmSync(dataDir, { recursive: true, force: true });
      return result;
    },
  };
}
