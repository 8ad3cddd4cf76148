import { isQuery } from "#platform/base/graphql.ts";
import { isObject } from "#platform/base/json.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import type { Store } from "#platform/db/store.ts";
import { type GuardedInit, guardedFetch, webAddress } from "./fetch.ts";
import { answerNotJson, queryFailed, refusedWith } from "./problems.ts";

export interface JsonRequest extends Pick<GuardedInit, "trusted" | "redirect"> {
  url: string;
  method?: string;
  /** JSON text. */
  body?: string;
  headers?: Record<string, string>;
  secret?: string;
  maxBytes?: number;
}

/** What a look-up finds is kept in the run. */
export const MAX_ANSWER_BYTES = 256 * 1024;

/**
 * Asks a server something that changes nothing there. A 404 or a 204 has no answer. Every other failure is thrown, as
 * `unavailable` if it is worth asking again.
 */
export async function requestJson(store: Store | undefined, request: JsonRequest) {
  const { url, method, body, secret, trusted, redirect, maxBytes = MAX_ANSWER_BYTES } = request;
  const { host } = webAddress(url);
  const sent = { accept: "application/json", ...(body && { "content-type": "application/json" }), ...request.headers };
  const response = await guardedFetch(store, url, { method, body, secret, headers: sent, maxBytes, trusted, redirect });
  const { ok, status, headers } = response;
  if (!ok) await response.body?.cancel();

  // GraphQL says "none" in its answer, so its 404 is a wrong address.
  if ((status === 404 && !isQuery(body ?? "")) || status === 204) return { status, headers, answer: undefined };
  if (!ok) throw refusedWith(host, status, headers);
  const answer = readAnswer(await response.text(), host);
  const failure = method === "POST" ? errorsIn(answer) : undefined;
  if (failure) throw queryFailed(host, failure, headers);
  return { status, headers, answer };
}

export function readAnswer(text: string, host: string): unknown {
  try {
    // A tracking number too long for a double would come out with other digits.
    return JSON.parse(text, (_key, value, context?: { source?: string }) =>
      Number.isInteger(value) && !Number.isSafeInteger(value) ? context?.source : value,
    );
  } catch {
    throw answerNotJson(host);
  }
}

/** The `errors` with which GraphQL, and many a plain API, fails under the status 200. */
export function errorsIn(answer: unknown, key = "errors"): { reason: string; code: string } | undefined {
  const errors = isObject(answer) ? answer[key] : undefined;
  const [first] = [errors].flat();
  if (!first || (isObject(first) && Object.keys(first).length === 0)) return undefined;
  const { message = first, extensions } = isObject(first) ? first : {};
  const reason = clip(oneLine(typeof message === "string" ? message : JSON.stringify(message)), 200);
  return { reason, code: isObject(extensions) ? String(extensions.code) : "" };
}
