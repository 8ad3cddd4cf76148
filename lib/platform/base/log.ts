import { isMainThread } from "node:worker_threads";
import pino from "pino";

/** JSON lines on standard error. Log ids and codes: never a secret, an address or mail text. */
export const log = pino(
  {
    level: process.env.SORTROOM_LOG_LEVEL ?? "info",
    base: undefined,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    serializers: { error: describeError },
  },
  // A thread's own stream goes through the main thread, and loses its last lines when the process ends.
  isMainThread ? process.stderr : pino.destination(2),
);

/** Library errors carry queries, parameters and request bodies, so only the root cause's name, code and place are kept. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { name: typeof error };
  if (error.cause instanceof Error) return describeError(error.cause);
  return {
    name: error.name,
    code: "code" in error ? error.code : undefined,
    at: error.stack?.match(/(?<=^ {4}at ).+/gm)?.slice(0, 4),
    message: log.isLevelEnabled("debug") ? error.message : undefined,
  };
}
