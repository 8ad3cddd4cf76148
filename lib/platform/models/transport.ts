import { Agent, request } from "undici";

const LARGEST_ANSWER = 8 * 1024 * 1024;

/** The caller's signal is the only time-out. */
const dispatcher = new Agent({ maxResponseSize: LARGEST_ANSWER, headersTimeout: 0, bodyTimeout: 0 });

/** Posts with less work than `fetch`, and follows no redirect, which could carry the key elsewhere. */
export const leanFetch: typeof fetch = async (url, init) => {
  const { statusCode, headers, body } = await request(String(url), {
    dispatcher,
    method: "POST",
    headers: init?.headers as Record<string, string>,
    body: String(init?.body),
    signal: init?.signal,
  });
  const kept = ["retry-after", "retry-after-ms"].filter((name) => headers[name]);
  return new Response((await body.text()) || null, {
    status: statusCode,
    headers: kept.map((name): [string, string] => [name, String(headers[name])]),
  });
};
