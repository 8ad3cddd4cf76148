import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { basename, extname, join } from "node:path";
import Tinypool from "tinypool";
import { messageOf } from "#platform/base/errors.ts";
import { MINUTE } from "#platform/base/time.ts";
import { configIn, fingerprintOf, NEEDED_FILES } from "./model-folder.ts";
import { encoderError } from "./problems.ts";

export interface Encoder {
  /** Store it with each vector: those of two encoders cannot be compared. */
  name: string;
  /**
   * A vector of length 1 for each text, of which only the start is read: about 90 words with the default model. It takes
   * a millisecond for each token, so never call it inside a transaction.
   */
  encode(texts: string[]): Promise<Float32Array[]>;
  /** Frees its memory now. It does so by itself when it has long been idle. */
  close(): Promise<void>;
}

const UNLOAD_AFTER = 15 * MINUTE;
/** More than any model reads, and little enough to cut into tokens quickly. */
const MOST_CHARACTERS = 2000;
/** Greetings and descriptions come again and again, and a mail is encoded when it is sorted and when it is learned. */
const REMEMBERED = 1000;

/** Checks the folder. The model is loaded, in a thread of its own, when the first text comes. */
export function encoderIn(folder: string, shownAs = folder): Encoder {
  const unusable = (error: unknown) => encoderError("encoder-unusable", { name: shownAs, reason: messageOf(error) });
  let name: string;
  try {
    const missing = NEEDED_FILES.find((file) => !existsSync(join(folder, file)));
    if (missing) throw new Error(`${missing} is missing`);
    configIn(folder);
    name = `${basename(folder)}@${fingerprintOf(folder)}`;
  } catch (error) {
    throw unusable(error);
  }
  // The task is beside this file both in lib/ and in the bundle.
  const filename = new URL(`./encode-text${extname(import.meta.url)}`, import.meta.url).href;
  const thread = new Tinypool({ filename, minThreads: 0, maxThreads: 1, idleTimeout: UNLOAD_AFTER });
  let closed = false;
  const recent = new Map<string, Float32Array>();

  async function encodeOne(text: string): Promise<Float32Array> {
    if (closed) throw encoderError("encoder-stopped", {});
    const key = hash("sha1", text);
    const vector: Float32Array =
      recent.get(key) ??
      (await thread.run({ folder, text }).catch((error) => {
        throw closed ? encoderError("encoder-stopped", {}) : unusable(error);
      }));
    recent.delete(key);
    recent.set(key, vector);
    const [oldest = key] = recent.keys();
    if (recent.size > REMEMBERED) recent.delete(oldest);
    return vector.slice();
  }

  return {
    name,
    async encode(texts) {
      const vectors: Float32Array[] = [];
      // One at a time: a vector then depends on its own text alone, and a mail never waits behind a long list.
      for (const text of texts) vectors.push(await encodeOne(text.slice(0, MOST_CHARACTERS)));
      return vectors;
    },
    close() {
      closed = true;
      return thread.destroy();
    },
  };
}
