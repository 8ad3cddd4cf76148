import { getCompileCacheDir } from "node:module";
import { extname } from "node:path";
import { ReadableStream } from "node:stream/web";
import Tinypool from "tinypool";
import type { Config } from "#platform/base/config.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { shareMemoryTurns } from "#platform/base/garbage.ts";
import { log } from "#platform/base/log.ts";
import type { LinkEnd } from "#platform/db/thread-link.ts";
import type { Perform } from "#server/operations/perform.ts";
import type * as tasks from "./thread-tasks.ts";

type Tasks = typeof tasks;

export type WorkerThread = ReturnType<typeof spawnWorker>;

/** The worker's own thread, so that no page waits for mail. It loads its code at once, and works from `start` on. */
export function spawnWorker() {
  shareMemoryTurns();
  const thread = new Tinypool({
    // The tasks are beside this file both in lib/ and in the bundle.
    filename: new URL(`./thread-tasks${extname(import.meta.url)}`, import.meta.url).href,
    minThreads: 1,
    maxThreads: 1,
    concurrentTasksPerWorker: Number.POSITIVE_INFINITY,
    // With them an idle thread sleeps, and its timers and sockets too.
    useAtomics: false,
    // Left alone, V8 lets new objects take 128 MB in each thread of a large machine.
    resourceLimits: { maxYoungGenerationSizeMb: 48 },
    env: { ...process.env, NODE_COMPILE_CACHE: getCompileCacheDir() ?? "" },
  });
  // It may have died in the middle of a write or a send. The next start knows how to go on from that.
  for (const end of ["error", "exit"])
    thread.threads[0]?.on(end, (error) => {
      log.fatal({ error }, "the worker's thread died");
      process.exit(1);
    });

  async function run<Name extends keyof Tasks>(name: Name, task: Parameters<Tasks[Name]>[0], transferList?: unknown[]) {
    const answer: tasks.Answer = await thread.run(task, { name, transferList: transferList as never });
    if ("problem" in answer) throw new SortroomError(answer.kind, answer.problem);
    return answer.output;
  }

  const perform: Perform = (name, input, { actor, upload }) => {
    const stream = upload && ReadableStream.from(upload);
    return run("performOperation", { name, input, actor, upload: stream }, stream && [stream]);
  };
  return {
    /** Await it before ending the process: Node can crash when a thread is stopped while it loads code. */
    loaded: run("loaded", undefined),
    perform,
    start: (config: Config, link: LinkEnd) =>
      run("start", { config: { ...config, env: { ...config.env } }, link }, [link.port]),
    /** Operations go on until `close`. */
    stop: () => run("stop", undefined),
    close: () => run("close", undefined),
  };
}
