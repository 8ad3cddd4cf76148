import type { Issue } from "./issues.ts";
import type { Phrase } from "./phrase.ts";

/** The kind decides the HTTP status and the exit code. */
export type ErrorKind = "invalid" | "unauthenticated" | "forbidden" | "missing" | "conflict" | "limit" | "unavailable";

export interface Problem {
  code: string;
  /** What happened, in words fit to show. */
  message: string;
  /** What to do about it. */
  remedy: string;
  /** The values inside the message, so that a page can say it in another language. */
  values?: Record<string, string | number>;
  /** Those of the values that have a translation of their own. */
  phrases?: Record<string, Phrase>;
  /** The one input that it is about. A form shows the problem under the control of that `name`. */
  field?: string;
  /** A step lacked a value or a row, which an agent may be able to find or ask for. */
  lacksData?: true;
  /** What is wrong with each input. */
  issues?: Issue[];
}

/** An error that is fit to show: it holds no secret and names the way out. */
export class SortroomError extends Error {
  override readonly name = "SortroomError";
  readonly kind: ErrorKind;
  readonly problem: Problem;

  constructor(kind: ErrorKind, problem: Problem, options?: ErrorOptions) {
    super(`${problem.message} ${problem.remedy}`, options);
    this.kind = kind;
    this.problem = problem;
  }
}

/** Matches by name, because pages hold their own copy of this module. */
export function isSortroomError(error: unknown): error is SortroomError {
  return error instanceof Error && error.name === "SortroomError";
}

function errorsOf(kind: ErrorKind) {
  return (code: string, message: string, remedy: string, { cause, ...more }: Partial<Problem> & ErrorOptions = {}) =>
    new SortroomError(kind, { code, message, remedy, ...more }, cause === undefined ? undefined : { cause });
}

export const invalid = errorsOf("invalid");
export const unauthenticated = errorsOf("unauthenticated");
export const forbidden = errorsOf("forbidden");
export const missing = errorsOf("missing");
export const conflict = errorsOf("conflict");
export const overLimit = errorsOf("limit");
export const unavailable = errorsOf("unavailable");

export function notFound(thing: string) {
  const message = `That ${thing} does not exist, or you have no access to it.`;
  return missing("not-found", message, "Reload the list and pick it again.", { values: { thing } });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
