import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { invalid } from "./errors.ts";

export interface Config {
  dataDir: string;
  /** The address that people and OAuth clients use, with no trailing slash. */
  url: string;
  /** Read variables from here, not from `process.env`, so that several apps can share a process. */
  env: Record<string, string | undefined>;
}

export function createConfig(dataDir: string, listeningAt: string, env: Config["env"] = process.env): Config {
  return { dataDir: resolve(dataDir), url: (env.SORTROOM_URL || listeningAt).replace(/\/+$/, ""), env };
}

export function wholeNumberFrom(env: Config["env"], name: string, least = 0): number | undefined {
  const value = env[name]?.trim();
  if (!value) return undefined;
  if (/^\d+$/.test(value) && Number(value) >= least) return Number(value);
  throw badVariable(`${name} is "${value}".`, `Set it to a whole number, ${least} or more, or leave it unset.`);
}

export function badVariable(message: string, remedy: string) {
  return invalid("bad-variable", message, remedy);
}

/** A path inside the installed package, whether this code runs from lib/ or from the bundle. */
export function packagePath(...parts: string[]): string {
  let root = import.meta.dirname;
  while (!existsSync(join(root, "drizzle")) && root !== dirname(root)) root = dirname(root);
  return join(root, ...parts);
}
