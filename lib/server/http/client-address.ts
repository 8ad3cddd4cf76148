import type { Context } from "hono";
import ipaddr from "ipaddr.js";
import type { Caller } from "#features/accounts/attempts.ts";
import { badVariable, type Config } from "#platform/base/config.ts";
import type { ApiEnv } from "./env.ts";

type Address = ipaddr.IPv4 | ipaddr.IPv6;

const NEARBY = ["loopback", "private", "uniqueLocal", "linkLocal", "carrierGradeNat"];

/**
 * Who is really calling. Anybody can write X-Forwarded-For, so it is read from the right, and believed only for
 * as long as each hop is one of the proxies in SORTROOM_PROXIES. Behind a proxy that is not among those, the rest
 * of it is a claim: it tells callers apart, but all of them still count towards the proxy's address.
 */
export function callerReader(env: Config["env"]) {
  const proxies = (env.SORTROOM_PROXIES?.match(/[^\s,]+/g) ?? []).map(rangeOf);
  const isProxy = (address: Address) =>
    proxies.some(([start, bits]) => start.kind() === address.kind() && address.match(start, bits));

  return ({ env: bindings, req }: Context<ApiEnv>): Caller => {
    const peer = ipaddr.process(bindings?.incoming.socket.remoteAddress ?? "127.0.0.1");
    const hops = [peer, ...forwardedHops(req.header("x-forwarded-for"))];
    const [address = peer, ...further] = hops.slice(firstOrLast(hops, (hop) => !isProxy(hop)));
    const name = nameOf(address);
    if (proxies.length > 0 && !isNearby(address)) return { address: name, own: name };
    const claimed = further[firstOrLast(further, (hop) => !isNearby(hop))];
    if (claimed) return { address: name, own: `${nameOf(claimed)} through ${name}` };
    return { address: name, own: address === peer && isNearby(peer) ? undefined : name };
  };
}

/** The nearest first, as far as they are addresses. */
function forwardedHops(header = ""): Address[] {
  const hops = header
    .split(",")
    .map((hop) => hop.trim().replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, "$1$2"))
    .reverse();
  const unreadable = hops.findIndex((hop) => !ipaddr.isValid(hop));
  return hops.slice(0, unreadable < 0 ? undefined : unreadable).map((hop) => ipaddr.process(hop));
}

function firstOrLast(hops: Address[], wanted: (hop: Address) => boolean): number {
  return hops.findIndex((hop, at) => wanted(hop) || at === hops.length - 1);
}

function isNearby(address: Address): boolean {
  return NEARBY.includes(address.range());
}

/** One IPv6 customer holds a whole /64. */
function nameOf(address: Address): string {
  return address instanceof ipaddr.IPv6 ? address.parts.slice(0, 4).join(":") : address.toString();
}

function rangeOf(text: string): [Address, number] {
  if (ipaddr.isValidCIDR(text)) return ipaddr.parseCIDR(text);
  if (ipaddr.isValid(text)) return [ipaddr.parse(text), text.includes(":") ? 128 : 32];
  throw badVariable(
    `SORTROOM_PROXIES holds "${text}".`,
    "List the proxies' IP addresses or ranges, such as 127.0.0.1,10.0.0.0/8.",
  );
}
