import { spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fail } from "../bin/current-node.js";

const ROOT = dirname(import.meta.dirname);
const COMMON_INPUTS = ["package.json", "package-lock.json", "scripts/build.js"];
const ENCODER_RUNTIME = "ort-wasm-simd-threaded.wasm";
const PARTS = {
  core: { stamp: "dist/inputs.json", make: bundleCore },
  // After the core, which empties dist/.
  answers: { stamp: "dist/answers-inputs.json", make: describeAnswers },
  pages: { stamp: ".next/inputs.json", make: buildPages },
};

/** Installs and builds whatever is missing or stale. When nothing is, this costs one `stat` per source file. */
export async function build(names) {
  const parts = names.map((name) => PARTS[name]);
  if (existsSync(inRoot("node_modules/next")) && parts.every(isFresh)) return;
  const unlock = await lock();
  if (!isInstalled())
    run("Installing packages", "npm", ["ci", "--ignore-scripts", "--include=dev", "--loglevel=error"]);
  for (const part of parts) {
    if (isFresh(part)) continue;
    const startedAt = Date.now();
    const inputs = [...COMMON_INPUTS, ...(await part.make())];
    // With a file edited during the build, the stamp matches nothing and the next start builds again.
    writeFileSync(inRoot(part.stamp), JSON.stringify({ inputs, signature: signatureOf(inputs, startedAt) }));
  }
  unlock();
}

/** One bundle holds only the code that is used, which halves the memory and the time that starting takes. */
async function bundleCore() {
  const esbuild = await import("esbuild");
  rmSync(inRoot("dist"), { recursive: true, force: true });
  const { metafile } = await esbuild.build({
    absWorkingDir: ROOT,
    entryPoints: [
      "lib/server/cli/main.ts",
      "lib/server/worker/thread-tasks.ts",
      "lib/core/conversations/parse-batch.ts",
      "lib/features/tables/pack-table.ts",
      "lib/platform/db/inspect-file.ts",
      "lib/platform/encoder/encode-text.ts",
    ],
    entryNames: "[name]",
    outdir: "dist",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node22",
    // Names stay, for the stack traces in logs.
    minifyWhitespace: true,
    minifySyntax: true,
    legalComments: "linked",
    external: ["next", "undici", "tinypool", "better-sqlite3", "pg-native"],
    banner: { js: 'import{createRequire as makeRequire}from"node:module";const require=makeRequire(import.meta.url);' },
    define: { __dirname: "import.meta.dirname" },
    metafile: true,
    logLevel: "error",
  });
  checkLazyImports(metafile);
  copyFileSync(inRoot(`node_modules/onnxruntime-web/dist/${ENCODER_RUNTIME}`), inRoot(`dist/${ENCODER_RUNTIME}`));
  return ownFiles(metafile);
}

/** In the bundle, a CommonJS package that is loaded with `import()` has only `default`, though Node finds its names. */
function checkLazyImports(metafile) {
  for (const file of ownFiles(metafile)) {
    for (const { kind, path, original } of metafile.inputs[file].imports) {
      if (kind !== "dynamic-import" || metafile.inputs[path]?.format !== "cjs") continue;
      const others = readFileSync(inRoot(file), "utf8").replace(/\{ default: \w+ \} = await import\(".+?"\)/g, "");
      if (others.includes(`import("${original}")`))
        fail(`${file} must load the CommonJS package as \`const { default: name } = await import("${original}")\`.`);
    }
  }
}

async function describeAnswers() {
  const { deriveAnswers } = await import("./answers/derive.js");
  mkdirSync(inRoot("dist"), { recursive: true });
  writeFileSync(inRoot("dist/answers.json"), JSON.stringify(deriveAnswers(ROOT)));
  return ["lib", "scripts/answers"];
}

async function buildPages() {
  run("Building the pages", process.execPath, ["node_modules/next/dist/bin/next", "build"]);
  // Only the few files of lib/ that pages import make them stale.
  const { metafile } = await (await import("esbuild")).build({
    absWorkingDir: ROOT,
    entryPoints: ["app/**/*.tsx"],
    outdir: "unused",
    write: false,
    bundle: true,
    splitting: true,
    format: "esm",
    packages: "external",
    loader: { ".css": "empty" },
    metafile: true,
    logLevel: "error",
  });
  return ["app", "next.config.ts", ...ownFiles(metafile).filter((path) => !path.startsWith("app/"))];
}

function ownFiles(metafile) {
  return Object.keys(metafile.inputs).filter((path) => !path.includes("node_modules/") && existsSync(inRoot(path)));
}

function isFresh({ stamp }) {
  if (!existsSync(inRoot(stamp))) return false;
  const { inputs, signature } = readJson(stamp);
  return signature === signatureOf(inputs, Infinity);
}

function signatureOf(inputs, notAfter) {
  const describe = (path) => {
    const file = statSync(inRoot(path), { throwIfNoEntry: false });
    if (file?.isDirectory()) return readdirSync(inRoot(path)).map((name) => describe(`${path}/${name}`));
    const editedMeanwhile = file && file.mtimeMs > notAfter && file.mtimeMs <= Date.now();
    return [path, file?.size, editedMeanwhile || file?.mtimeMs];
  };
  return hash("sha1", JSON.stringify(inputs.map(describe)));
}

/** An install under an old Node quietly leaves out some packages, so each one is looked for. */
function isInstalled() {
  if (!existsSync(inRoot("node_modules/.package-lock.json"))) return false;
  const installed = readJson("node_modules/.package-lock.json").packages;
  return Object.entries(readJson("package-lock.json").packages).every(
    ([path, { version, optional, os }]) => !path || optional || os || installed[path]?.version === version,
  );
}

/** Commands started together take turns, so that none runs a half-written build. */
async function lock() {
  const file = inRoot(".next/cache/building.pid");
  mkdirSync(dirname(file), { recursive: true });
  for (;;) {
    try {
      writeFileSync(file, String(process.pid), { flag: "wx" });
      return () => rmSync(file, { force: true });
    } catch (error) {
      if (error.code !== "EEXIST") throw error;
    }
    await sleep(200);
    try {
      const holder = Number(readFileSync(file, "utf8"));
      if (!holder || holder === process.pid) rmSync(file);
      else process.kill(holder, 0);
    } catch (error) {
      if (error.code !== "ENOENT") rmSync(file, { force: true });
    }
  }
}

/** Output goes to standard error, because standard output belongs to the command that the user ran. */
function run(doing, command, args) {
  console.error(`${doing}…`);
  const PATH = dirname(process.execPath) + delimiter + process.env.PATH;
  // `npm pack --json` and `npm install --global` pass their options down in the environment.
  const plainNpm = { npm_config_global: "false", npm_config_dry_run: "false", npm_config_json: "false" };
  const env = { ...process.env, ...plainNpm, PATH, NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" };
  const { status, error } = spawnSync(command, args, {
    cwd: ROOT,
    env,
    stdio: ["ignore", 2, 2],
    shell: command === "npm" && process.platform === "win32",
  });
  if (status !== 0) fail(`${doing} failed. ${error?.message ?? "The lines above say why."}`);
}

function inRoot(path) {
  return join(ROOT, path);
}

function readJson(path) {
  return JSON.parse(readFileSync(inRoot(path), "utf8"));
}
