import ipaddr from "ipaddr.js";

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

/** False for loopback, private, link-local and reserved addresses, and for those that tunnel to another. */
export function isPublicAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  return address.range() === "unicast" && (address.kind() === "ipv4" || address.match(GLOBAL_IPV6));
}

/** `host` or `host:port`, from that or from a whole address as people paste it. */
export function hostFrom(text: string): string | undefined {
  const trimmed = text.trim();
  const url = URL.parse(trimmed.includes("://") ? trimmed : `https://${trimmed}`);
  return url && /^[\w.:[\]-]+$/.test(url.hostname) ? url.host : undefined;
}

/** An entry with no port stands for the usual two, not for every service on that machine. */
export function isListed(url: URL, hosts: readonly string[]): boolean {
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  return hosts.includes(url.host) || hosts.includes(`${url.hostname}:${port}`);
}
