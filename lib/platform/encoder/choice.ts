import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { badVariable, type Config } from "#platform/base/config.ts";
import { type Download, downloadModel } from "./download.ts";
import { type Encoder, encoderIn } from "./encoder.ts";

export const DEFAULT_ENCODER = {
  name: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
  bytes: 479_724_006,
};

export interface EncoderChoice {
  name: string;
  /** Where it lies, or will once it is downloaded. */
  folder: string;
  fromHub: boolean;
}

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

/** What a value of SORTROOM_ENCODER means. Downloads go under `home`. */
export function choiceOf(value: string, home: string): EncoderChoice | undefined {
  if (value.toLowerCase() === "off") return undefined;
  const on = value.toLowerCase() === "on";
  if (!on && existsSync(value)) return { name: value, folder: resolve(value), fromHub: false };
  const name = on ? DEFAULT_ENCODER.name : value;
  if (HUB_NAME.test(name)) return { name, folder: join(home, "encoders", name), fromHub: true };
  throw badVariable(
    `SORTROOM_ENCODER is "${value}", and there is no such folder.`,
    `Set it to on, off, a folder, or a model's name such as ${DEFAULT_ENCODER.name}.`,
  );
}

/** The environment's encoder for a command that has no database. If need be, it is downloaded into the user's cache. */
export async function offlineEncoder(
  env: Config["env"],
  onProgress?: Download["onProgress"],
): Promise<Encoder | undefined> {
  const cache = join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "sortroom");
  const choice = choiceOf(env.SORTROOM_ENCODER?.trim() || "off", cache);
  if (!choice) return undefined;
  if (!existsSync(choice.folder)) await downloadModel(choice.name, choice.folder, { env, onProgress });
  return encoderIn(choice.folder, choice.name);
}
