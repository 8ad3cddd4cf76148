import { forbidden, invalid, isSortroomError, overLimit, SortroomError } from "#platform/base/errors.ts";
import { retryTime } from "./retry-after.ts";

// These name the host and never the whole address, which may hold a token or a customer's details.

export function privateAddress(host: string) {
  return forbidden(
    "private-address",
    `${host} is on a private network, so it was not contacted.`,
    "If it is your own system, an administrator can allow it in Settings, under Web requests.",
    { values: { host } },
  );
}

export function badUrl() {
  return invalid(
    "bad-url",
    "That is not a web address that Sortroom can call.",
    "Write one that starts with https://, and keep passwords in a secret.",
    { field: "url" },
  );
}

export function answerTooLarge(host: string, bytes: number): SortroomError {
  const limit = `${Math.round(bytes / 1024)} kB`;
  return overLimit(
    "answer-too-large",
    `The answer from ${host} is over the limit of ${limit}.`,
    "Ask the server for less.",
    { values: { host, limit } },
  );
}

export function badRedirect(host: string) {
  return invalid(
    "bad-redirect",
    `${host} redirects too often, or to an address that is less secure.`,
    "Use the address that it ends at.",
    { values: { host } },
  );
}

/** Only a busy or broken server is worth trying again. */
export function refusedWith(host: string, status: number, headers?: Headers): SortroomError {
  const passing = status >= 500 || status === 408 || status === 429;
  return new SortroomError(passing ? "unavailable" : "invalid", {
    code: passing ? "host-failing" : "host-refused",
    message: `${host} answered with the status ${status}.`,
    remedy: passing ? "Check that the server works, and try again." : "Check the address and the secret.",
    values: { host, status, ...retryTime(Object.fromEntries(headers ?? [])) },
  });
}

export function answerNotJson(host: string) {
  return invalid("answer-not-json", `${host} did not answer in JSON.`, "Check the step's web address.", {
    values: { host },
  });
}

/** The codes with which a GraphQL server says that it is busy or broken. */
const PASSING = /^(?:THROTTLED|RATE_LIMITED|INTERNAL_SERVER_ERROR)$/;

export function queryFailed(host: string, { reason, code }: { reason: string; code: string }, headers?: Headers) {
  return new SortroomError(PASSING.test(code) ? "unavailable" : "invalid", {
    code: "query-failed",
    message: `${host} answered with an error: ${reason}`,
    remedy: "Check what the step sends, and what its secret may do.",
    values: { host, reason, ...retryTime(Object.fromEntries(headers ?? [])) },
  });
}

export function unreachable(host: string, error: unknown): SortroomError {
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  if (isSortroomError(cause)) return cause;
  const timedOut = cause instanceof Error && cause.name.includes("Timeout");
  const reason = cause instanceof Error && "code" in cause ? String(cause.code) : "no connection";
  const problem = timedOut
    ? { code: "host-slow", message: `${host} did not answer in time.` }
    : { code: "host-unreachable", message: `${host} could not be reached (${reason}).` };
  const remedy = "Check the address, and that the server is running.";
  return new SortroomError("unavailable", { ...problem, remedy, values: { host, reason } }, { cause: error });
}
