import { createHash } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { z } from "zod";
import type { Config } from "#platform/base/config.ts";
import { isSortroomError, messageOf } from "#platform/base/errors.ts";
import { HOUR, MINUTE } from "#platform/base/time.ts";
import { guardedFetch, webAddress } from "#platform/net/fetch.ts";
import { encoderIn } from "./encoder.ts";
import { NEEDED_FILES, OPTIONAL_FILES } from "./model-folder.ts";
import { encoderError } from "./problems.ts";

export interface Download {
  env: Config["env"];
  signal?: AbortSignal;
  /** In bytes. */
  onProgress?(done: number, total: number): void;
}

const listing = z.array(
  z.object({ path: z.string(), size: z.number(), oid: z.string(), lfs: z.object({ oid: z.string() }).optional() }),
);

type HubFile = z.infer<typeof listing>[number];

/** Fetches a model from Hugging Face. `folder` appears only once every file matches its checksum and the model has run. */
export async function downloadModel(name: string, folder: string, { env, signal, onProgress }: Download) {
  const hub = (env.HF_ENDPOINT?.trim() || "https://huggingface.co").replace(/\/+$/, "");
  const { host } = webAddress(hub);

  async function get(path: string, limits: { timeout: number | null; maxBytes?: number }) {
    const response = await guardedFetch(undefined, `${hub}/${path}`, { ...limits, signal, namedIn: env });
    if (response.ok) return response;
    await response.body?.cancel();
    const status = String(response.status);
    if (["401", "403", "404"].includes(status)) throw encoderError("encoder-not-found", { name, host, status });
    throw new Error(`status ${status}`);
  }

  let partial: string | undefined;
  try {
    const listed = await get(`api/models/${name}/tree/main?recursive=true`, { timeout: MINUTE });
    const files = neededOf(name, await listed.json().catch(() => undefined));
    const total = files.reduce((sum, { size }) => sum + size, 0);
    let done = 0;
    onProgress?.(done, total);
    await mkdir(dirname(folder), { recursive: true });
    await clearPartials(folder, HOUR);
    partial = await mkdtemp(join(dirname(folder), partialPrefix(folder)));
    for (const file of files) {
      const { body } = await get(`${name}/resolve/main/${file.path}`, { timeout: null, maxBytes: file.size });
      await save(file, body, partial, (bytes) => {
        done += bytes;
        onProgress?.(done, total);
      });
    }
    const trial = encoderIn(partial, name);
    await trial.encode(["Hello"]).finally(trial.close);
    await rename(partial, folder);
    await clearPartials(folder, 0);
  } catch (error) {
    // Another process was quicker.
    if (existsSync(folder)) return;
    if (isSortroomError(error) && error.problem.code.startsWith("encoder-")) throw error;
    if (error instanceof Error && "syscall" in error && "code" in error)
      throw encoderError("encoder-not-saved", { folder: dirname(folder), reason: String(error.code) });
    const reason = isSortroomError(error) ? (error.problem.values?.reason ?? error.problem.code) : messageOf(error);
    if (reason === "UND_ERR_SOCKET" || reason === "ECONNRESET") throw encoderError("encoder-download-cut", { host });
    throw encoderError("encoder-download-failed", { host, reason: String(reason) });
  } finally {
    if (partial) await rm(partial, { recursive: true, force: true });
  }
}

function neededOf(name: string, answer: unknown): HubFile[] {
  const { data: all } = listing.safeParse(answer);
  if (!all) throw new Error("the answer is no list of files");
  const missing = NEEDED_FILES.find((needed) => !all.some(({ path }) => path === needed));
  if (missing) throw encoderError("encoder-unusable", { name, reason: `${missing} is missing` });
  return all.filter(({ path }) => [...NEEDED_FILES, ...OPTIONAL_FILES].includes(path));
}

const partialPrefix = (folder: string) => `.${basename(folder)}.partial-`;

/** What processes that were killed have left. */
async function clearPartials(folder: string, olderThan: number): Promise<void> {
  for (const entry of await readdir(dirname(folder))) {
    const path = join(dirname(folder), entry);
    if (entry.startsWith(partialPrefix(folder)) && (await stat(path)).mtimeMs <= Date.now() - olderThan)
      await rm(path, { recursive: true, force: true });
  }
}

async function save(file: HubFile, body: Response["body"], folder: string, count: (bytes: number) => void) {
  // A small file is listed under the name that Git gives it.
  const hash = file.lfs ? createHash("sha256") : createHash("sha1").update(`blob ${file.size}\0`);
  const path = join(folder, file.path);
  await mkdir(dirname(path), { recursive: true });
  async function* chunks() {
    for await (const chunk of body ?? []) {
      hash.update(chunk);
      count(chunk.length);
      yield chunk;
    }
  }
  await pipeline(chunks, createWriteStream(path, { flush: true }));
  if (hash.digest("hex") !== (file.lfs ?? file).oid) throw new Error(`${file.path} does not match its checksum`);
}
