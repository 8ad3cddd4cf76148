/** Cursor's desktop app registers this. As on loopback, PKCE keeps another program from using the code. */
const CURSOR = "cursor://anysphere.cursor-mcp/oauth/callback";

/** Where a consent's code goes, as a person is told. */
export function destinationOf(uri: string): { host: string; local: boolean } {
  const url = new URL(uri);
  return { host: url.host, local: uri === CURSOR || ["localhost", "127.0.0.1", "[::1]"].includes(url.hostname) };
}

/** HTTPS, or this very computer. */
export function isSafeRedirect(uri: string): boolean {
  const url = URL.parse(uri);
  if (!url || /[#\s\p{Cc}]/u.test(uri) || url.username || url.password) return false;
  return url.protocol === "https:" || uri === CURSOR || (url.protocol === "http:" && destinationOf(uri).local);
}

/** Exact, except for the port on loopback, which a desktop program picks anew each time (RFC 8252, 7.3). */
export function isRegistered(uri: string, registered: string[]): boolean {
  const portless = (one: string) => one.replace(/^(http:\/\/(?:localhost|127\.0\.0\.1|\[::1\])):\d+(?=[/?]|$)/, "$1");
  return isSafeRedirect(uri) && registered.some((one) => portless(one) === portless(uri));
}
