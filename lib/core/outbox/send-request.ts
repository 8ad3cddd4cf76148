import type { Store } from "#platform/db/store.ts";
import { guardedFetch, webAddress } from "#platform/net/fetch.ts";
import { signatureHeaders } from "#platform/net/secrets.ts";
import { MOST_FILE_BYTES } from "./answer-files.ts";

/** Room for a file in base64. */
const MOST_ANSWER_BYTES = 1.4 * MOST_FILE_BYTES;

/** One attempt at a webhook, signed. Every attempt under one `id` is the same request to its receiver. */
export async function sendRequest(
  store: Store,
  {
    id,
    url: address,
    method,
    body = "",
    secret,
  }: { id: string; url: string; method: string; body?: string; secret?: string },
): Promise<Response> {
  const url = webAddress(address);
  const headers = {
    ...(body && { "content-type": "application/json" }),
    accept: "application/json, */*;q=0.1",
    "idempotency-key": id,
    ...(await signatureHeaders(store, { id, url, body, secret })),
  };
  return guardedFetch(store, url, { method, headers, body: body || undefined, secret, maxBytes: MOST_ANSWER_BYTES });
}
