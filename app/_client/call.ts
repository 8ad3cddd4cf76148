import { type ErrorKind, isSortroomError, messageOf, type Problem, SortroomError } from "#platform/base/errors.ts";
import type { InputOf, OperationName, OutputOf } from "#server/operations/perform.ts";

export type { InputOf, OperationName, OutputOf };

export interface CallOptions {
  /** The body, for an operation that takes an upload. */
  upload?: Blob;
  signal?: AbortSignal;
}

const KINDS: Record<number, ErrorKind> = {
  400: "invalid",
  401: "unauthenticated",
  403: "forbidden",
  404: "missing",
  409: "conflict",
  413: "limit",
  422: "invalid",
  429: "limit",
};

const OFFLINE: Problem = {
  code: "sortroom-unreachable",
  message: "Sortroom did not answer.",
  remedy: "Check your connection, and that Sortroom is running, then try again.",
};

/** Performs an operation as the signed-in person. It fails with a `SortroomError`. */
export async function call<Name extends OperationName>(
  name: Name,
  input: InputOf<Name>,
  { upload, signal }: CallOptions = {},
): Promise<OutputOf<Name>> {
  const query = upload ? `?${new URLSearchParams({ input: JSON.stringify(input) })}` : "";
  try {
    await renewing;
    return await post(`/api/call/${name}${query}`, upload ?? input, signal);
  } catch (error) {
    if (isSortroomError(error) && error.kind === "unauthenticated")
      leave(`/sign-in?${new URLSearchParams({ next: location.pathname + location.search })}`);
    throw error;
  }
}

/** A new password or second factor replaces the session, and until its cookie is here the old one would be refused. */
let renewing: Promise<unknown> | undefined;

/** For the routes under /api/auth, which set cookies and so are not operations. */
export function callAuth<Answer>(path: string, body: object): Promise<Answer> {
  const answer = post<Answer>(`/api/auth/${path}`, body);
  renewing = answer.catch(() => {});
  return answer;
}

export async function signOut(): Promise<void> {
  await callAuth("sign-out", {});
  leave("/sign-in");
}

/** Fired on the window when the session has ended, so that nothing stays on screen until the next page loads. */
export const SIGNED_OUT = "sortroom-signed-out";

let left = false;

function leave(to: string) {
  if (left) return;
  left = true;
  dispatchEvent(new Event(SIGNED_OUT));
  location.replace(to);
}

export async function post<Answer>(path: string, body: unknown, signal?: AbortSignal): Promise<Answer> {
  const content = body instanceof Blob ? body : JSON.stringify(body ?? {});
  const { response, answer } = await fetch(path, {
    method: "POST",
    headers: { "content-type": body instanceof Blob ? "application/octet-stream" : "application/json" },
    body: content,
    signal,
    // A change that is on its way survives closing the tab. Browsers allow 64 kB for all of those together.
    keepalive: !signal && typeof content === "string" && content.length < 8000,
  })
    .then(async (response) => ({ response, answer: await (isFile(response) ? response.blob() : response.json()) }))
    .catch((cause) => {
      throw new SortroomError("unavailable", OFFLINE, { cause });
    });
  if (response.ok) return answer;
  throw new SortroomError(KINDS[response.status] ?? "unavailable", answer.error ?? OFFLINE);
}

function isFile({ headers }: Response): boolean {
  return headers.has("content-disposition");
}

/** Saves the file that an operation answers with, where its input must stay out of the address. */
export async function download<Name extends OperationName>(name: Name, input: InputOf<Name>, fileName: string) {
  const href = URL.createObjectURL((await call(name, input)) as Blob);
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}

/** The address of a `read` operation that answers with a file. */
export function downloadUrl<Name extends OperationName>(name: Name, input: InputOf<Name>): string {
  const given = Object.entries(input ?? {}).filter(([, value]) => value !== undefined);
  return `/api/call/${name}?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
}

export function problemOf(error: unknown): Problem {
  if (isSortroomError(error)) return error.problem;
  const details = messageOf(error);
  return {
    code: "page-fault",
    message: `This page hit a fault (${details}).`,
    remedy: "Reload it and try again.",
    values: { details },
  };
}

/** A small file as it travels inside JSON. */
export function toBase64(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*,/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
