import { isIP } from "node:net";
import type { ReadableStream as WebStream } from "node:stream/web";
import type { Config } from "#platform/base/config.ts";
import { SECOND } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { isPublicAddress } from "./addresses.ts";
import { isAllowedHost } from "./allowed-hosts.ts";
import { forgetToken, type Post } from "./client-tokens.ts";
import { answerTooLarge, badRedirect, badUrl, privateAddress, unreachable } from "./problems.ts";
import { secretHeaders } from "./secrets.ts";

export interface GuardedInit extends Pick<RequestInit, "method" | "headers" | "body" | "signal" | "redirect"> {
  /** For the whole exchange, the body included. Null is for a stream that `signal` ends. */
  timeout?: number | null;
  /** Counted after decompression. */
  maxBytes?: number;
  /** The name of a stored secret, which is sent only to its own host. */
  secret?: string;
  /** Ignores the allowed hosts. For an address that a stranger chose. */
  publicOnly?: boolean;
  /** The first address may be private, because an administrator entered that very server. */
  trusted?: boolean;
  /** The environment that names this server. Its proxies are used, and the server may be private, redirects within it too. */
  namedIn?: Config["env"];
}

const MOST_REDIRECTS = 5;

/**
 * `fetch` for addresses that users supply. Every failure, also while the body is read, is a `SortroomError`. With no
 * store, there are no secrets and no allowed hosts.
 */
export async function guardedFetch(
  store: Store | undefined,
  address: string | URL,
  init: GuardedInit = {},
): Promise<Response> {
  const response = await fetchOnce(store, address, init);
  if (response.status !== 401 || !init.secret || !forgetToken(init.secret)) return response;
  await response.body?.cancel();
  return fetchOnce(store, address, init);
}

async function fetchOnce(store: Store | undefined, address: string | URL, init: GuardedInit): Promise<Response> {
  const { method = "GET", timeout = 10 * SECOND, maxBytes = 1024 * 1024, redirect = "follow" } = init;
  let url = webAddress(address);
  const { origin } = url;
  let headers = new Headers(init.headers);
  const post: Post = (to, form) => fetchOnce(store, to, { method: "POST", body: form });
  if (store && init.secret)
    for (const [name, value] of await secretHeaders(store, init.secret, url, post)) headers.set(name, value);
  const body = init.body == null ? undefined : await bodyOf(init.body, headers);
  const { fetch, dispatcherFor } = await import("./client.ts");
  const signal = AbortSignal.any([init.signal ?? [], timeout === null ? [] : AbortSignal.timeout(timeout)].flat());

  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const { host, hostname } = url;
    const trusted = init.namedIn ? url.origin === origin : init.trusted && redirects === 0;
    const allowed = trusted || (store !== undefined && !init.publicOnly && (await isAllowedHost(store, url)));
    const literal = hostname.replace(/^\[|\]$/g, "");
    if (!allowed && isIP(literal) && !isPublicAddress(literal)) throw privateAddress(host);
    const dispatcher = dispatcherFor(allowed, init.namedIn);
    const response = await fetch(url, {
      method,
      headers: [...headers],
      body,
      signal,
      dispatcher,
      redirect: "manual",
    }).catch((error) => Promise.reject(unreachable(host, error)));
    const location = response.status >= 300 && response.status < 400 && response.headers.get("location");
    // A request that changes something is never repeated at another address.
    if (!location || redirect !== "follow" || method.toUpperCase() !== "GET") {
      const limited = response.body && upTo(maxBytes, response.body, host);
      return new Response(limited, { status: response.status, headers: [...response.headers] });
    }
    await response.body?.cancel();
    const next = webAddress(URL.parse(location, url) ?? "");
    if (url.protocol === "https:" && next.protocol !== "https:") break;
    if (next.origin !== url.origin) headers = new Headers({ accept: headers.get("accept") ?? "*/*" });
    url = next;
  }
  throw badRedirect(url.host);
}

export function webAddress(address: string | URL): URL {
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) throw badUrl();
  return url;
}

async function bodyOf(body: BodyInit, headers: Headers): Promise<ArrayBuffer> {
  const encoded = new Response(body);
  const type = encoded.headers.get("content-type");
  if (type && !headers.has("content-type")) headers.set("content-type", type);
  return encoded.arrayBuffer();
}

function upTo(maxBytes: number, body: WebStream<Uint8Array>, host: string): ReadableStream<Uint8Array> {
  const reader = body.getReader();
  let size = 0;
  return new ReadableStream({
    async pull(stream) {
      const { done, value } = await reader.read().catch((error) => Promise.reject(unreachable(host, error)));
      if (done) return stream.close();
      size += value.length;
      if (size <= maxBytes) return stream.enqueue(value);
      await reader.cancel();
      throw answerTooLarge(host, maxBytes);
    },
    cancel: () => reader.cancel(),
  });
}
