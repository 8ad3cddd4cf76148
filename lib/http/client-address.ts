import ipaddr from "ipaddr.js";
import type { Config } from "../base/config.ts";
import { SortroomError } from "../base/errors.ts";

/**
 * Who is really calling. Anybody can write X-Forwarded-For, so it is read from the right, and only for
 * as long as each hop is one of the proxies in SORTROOM_PROXIES.
 */
export function clientAddressReader(env: Config["env"]) {
  const proxies = (env.SORTROOM_PROXIES?.match(/[^\s,]+/g) ?? []).map(rangeOf);
  const isProxy = (address: ipaddr.IPv4 | ipaddr.IPv6) =>
    proxies.some(([start, bits]) => start.kind() === address.kind() && address.match(start, bits));

  return (peer: string | undefined, forwardedFor = ""): string => {
    if (!peer) return "local";
    const hops = forwardedFor.split(",").map((hop) => hop.trim().replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, "$1$2"));
    let address = ipaddr.process(peer);
    for (const hop of hops.toReversed()) {
      if (!isProxy(address) || !ipaddr.isValid(hop)) break;
      address = ipaddr.process(hop);
    }
    // One IPv6 customer holds a whole /64.
    return address instanceof ipaddr.IPv6 ? address.parts.slice(0, 4).join(":") : address.toString();
  };
}

function rangeOf(text: string): [ipaddr.IPv4 | ipaddr.IPv6, number] {
  if (ipaddr.isValidCIDR(text)) return ipaddr.parseCIDR(text);
  if (ipaddr.isValid(text)) return [ipaddr.parse(text), text.includes(":") ? 128 : 32];
  throw new SortroomError("invalid", {
    code: "bad-variable",
    message: `SORTROOM_PROXIES holds "${text}".`,
    remedy: "List the proxies' IP addresses or ranges, such as 127.0.0.1,10.0.0.0/8.",
  });
}
