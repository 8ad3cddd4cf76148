import { createHmac } from "node:crypto";
import { parse, serialize } from "hono/utils/cookie";
import { DAY, SECOND } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { sameSecret } from "./secrets.ts";
import { sessionCookie } from "./sessions.ts";

/**
 * Marks a browser in which this account's password was right. The cookie opens nothing: it only gives such browsers
 * tries of their own, which no stranger can use up.
 */
export function knownBrowserCookie(store: Store, email: string): string {
  const { secure } = sessionCookie(store);
  const lasting = { path: "/api/auth", httpOnly: true, secure, maxAge: (365 * DAY) / SECOND };
  return serialize(nameOf(store), markOf(store, email), { ...lasting, sameSite: "Strict" });
}

export function isKnownBrowser(store: Store, cookies: string, email: string): boolean {
  return sameSecret(parse(cookies)[nameOf(store)] ?? "", markOf(store, email));
}

function nameOf(store: Store): string {
  return `${sessionCookie(store).prefix}.known_browser`;
}

function markOf(store: Store, email: string): string {
  return createHmac("sha256", store.vault.keyFor("known browsers")).update(email).digest("base64url");
}
