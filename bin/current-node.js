// This file runs on whichever Node the user has, so it keeps to what old ones understand.
import { spawn, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { constants, homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "sortroom");
const CACHED_NODE = join(CACHE, "node24", "bin", "node");

/** Runs `main` if this Node is recent enough. Otherwise the same command is run again under Node 24. */
export async function onCurrentNode(main) {
  stopWithNpm();
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major < 22 || (major === 22 && minor < 12)) {
    if (!existsSync(CACHED_NODE)) installNode();
    return handOver(CACHED_NODE, process.argv.slice(1));
  }
  if (process.env.SORTROOM_LAUNCHED && process.channel) {
    // The launcher cannot pass on a kill -9, and an orphan would keep the port and the data folder.
    process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
    process.channel.unref();
  }
  delete process.env.SORTROOM_LAUNCHED;
  return main();
}

/** npm passes a signal on to its shell, which dies without passing it further. So the shell's end is the signal. */
function stopWithNpm() {
  const { npm_package_name, npm_lifecycle_event } = process.env;
  if (npm_package_name !== "sortroom" || !["start", "dev"].includes(npm_lifecycle_event)) return;
  const shell = process.ppid;
  setInterval(() => process.ppid === shell || process.kill(process.pid, "SIGTERM"), 250).unref();
}

function installNode() {
  const found = `Sortroom needs Node 22.12 or later, and this is ${process.version}.`;
  if (spawnSync("micromamba", ["--version"]).error) {
    fail(
      `${found} Install a current Node from https://nodejs.org, or micromamba, with which Sortroom fetches its own.`,
    );
  }
  console.error(`${found} Installing Node 24 from conda-forge into ${CACHE}.`);
  const options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"];
  const places = ["--root-prefix", join(CACHE, "mamba"), "--prefix", join(CACHE, "node24")];
  const { status } = spawnSync("micromamba", ["create", ...options, ...places, "nodejs=24"], {
    stdio: ["ignore", 2, 2],
  });
  if (status !== 0) fail("That did not work. Try again, or install a current Node from https://nodejs.org.");
}

function handOver(node, args) {
  const env = { ...process.env, SORTROOM_LAUNCHED: "1", PATH: dirname(node) + delimiter + process.env.PATH };
  const child = spawn(node, args, { env, stdio: ["inherit", "inherit", "inherit", "ipc"] });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
  child.on("error", (error) => fail(`${node} cannot be run (${error.message}). Delete ${CACHE} and try again.`));
  child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}

export function fail(message) {
  console.error(message);
  process.exit(1);
}
