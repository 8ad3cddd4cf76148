import type { ErrorKind, Problem } from "#platform/base/errors.ts";
import { log } from "#platform/base/log.ts";
import { MINUTE, SECOND } from "#platform/base/time.ts";
import { knownError } from "#platform/db/failures.ts";

const STATUS: Record<ErrorKind, number> = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  missing: 404,
  conflict: 409,
  limit: 429,
  unavailable: 503,
};

const UNEXPECTED: Problem = {
  code: "unexpected",
  message: "Something went wrong inside Sortroom.",
  remedy: "Try again. If it keeps happening, run `sortroom doctor` and look at the log.",
};

/** Only errors that were written to be shown are shown; the rest go to the log. */
export function shownProblem(error: unknown): Problem {
  const known = knownError(error);
  if (known) return known.problem;
  log.error({ error }, "request failed");
  return UNEXPECTED;
}

export function errorResponse(error: unknown): Response {
  const known = knownError(error);
  if (!known) return problemResponse(500, shownProblem(error));
  const { kind, problem } = known;
  // Waiting makes no file smaller.
  const response = problemResponse(problem.code.endsWith("too-large") ? 413 : STATUS[kind], problem);
  if (response.status === 429) response.headers.set("retry-after", String(secondsToWait(problem)));
  if (kind === "unauthenticated") response.headers.set("www-authenticate", 'Bearer realm="Sortroom"');
  return response;
}

function secondsToWait({ values }: Problem): number {
  const wait = typeof values?.retryAt === "number" ? values.retryAt - Date.now() : MINUTE;
  return Math.max(1, Math.ceil(wait / SECOND));
}

export function problemResponse(status: number, problem: Problem): Response {
  return Response.json({ error: problem }, { status });
}
