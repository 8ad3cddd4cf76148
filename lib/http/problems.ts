import { type ErrorKind, isSortroomError, type Problem } from "../base/errors.ts";
import { log } from "../base/log.ts";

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
  if (isSortroomError(error)) return error.problem;
  log.error({ error }, "request failed");
  return UNEXPECTED;
}

export function errorResponse(error: unknown): Response {
  if (!isSortroomError(error)) return problemResponse(500, shownProblem(error));
  const response = problemResponse(STATUS[error.kind], error.problem);
  if (error.kind === "unauthenticated") response.headers.set("www-authenticate", 'Bearer realm="Sortroom"');
  return response;
}

export function problemResponse(status: number, problem: Problem, headers?: Record<string, string>): Response {
  return Response.json({ error: problem }, { status, headers });
}
