import type { Context, MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { invalid } from "#platform/base/errors.ts";
import { isObject, parseJson } from "#platform/base/json.ts";
import { problemResponse } from "./problems.ts";

/** The most that a request's body may have, in kB. */
export const LARGEST_BODY = { withoutLogin: 16, ordinary: 256, longText: 4 * 1024 };

/** It stops reading at the limit, whether or not the request has said how long it is. */
export function limitBody(kilobytes: number): MiddlewareHandler {
  const limit = kilobytes >= 1024 ? `${kilobytes / 1024} MB` : `${kilobytes} kB`;
  const problem = {
    code: "request-too-large",
    message: `The request is larger than ${limit}.`,
    remedy: "Send less at once.",
    values: { limit },
  };
  const limited = bodyLimit({ maxSize: kilobytes * 1024, onError: () => problemResponse(413, problem) });
  return (context, next) => {
    const { url, method, headers, signal, body } = context.req.raw;
    // Hono copies a request that names no length, as a DELETE seldom does, and Node cannot copy its adapter's stand-in.
    if (body && (!headers.has("content-length") || headers.has("transfer-encoding"))) {
      const init = { method, headers, signal, body, duplex: "half" };
      context.req.raw = new Request(url, init);
    }
    return limited(context, next);
  };
}

export async function bodyOf(context: Context): Promise<Record<string, unknown>> {
  return parseObject(await context.req.text());
}

export function parseObject(text: string): Record<string, unknown> {
  try {
    const value = text.trim() ? cleaned(parseJson(text)) : {};
    if (isObject(value)) return value;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  throw invalid("bad-json", "The request is not a JSON object.", 'Send JSON such as {"revision": 1}.');
}

function cleaned(value: unknown): unknown {
  if (typeof value === "string") return withoutNul(value);
  if (Array.isArray(value)) return value.map(cleaned);
  return isObject(value) ? cleanedFields(value) : value;
}

export function cleanedFields(fields: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields).map(([name, item]) => [name, cleaned(item)]));
}

/** PostgreSQL cannot store this character, and nobody means to type it. */
export function withoutNul(text: string): string {
  return text.replaceAll("\0", "");
}
