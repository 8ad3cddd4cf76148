import { DAY, SECOND } from "#platform/base/time.ts";

/** When a server asked to be tried again, in seconds or by a date. A problem carries it among its values. */
export function retryTime(headers: Record<string, string> = {}): { retryAt: number } | undefined {
  const { "retry-after": after = "", "retry-after-ms": milliseconds } = headers;
  const wait = Number(milliseconds) || Number(after) * SECOND || Date.parse(after) - Date.now();
  return wait > 0 ? { retryAt: Date.now() + Math.ceil(Math.min(wait, DAY)) } : undefined;
}
