import { lookup } from "node:dns";
import type { LookupFunction } from "node:net";
import { Agent, type Dispatcher, EnvHttpProxyAgent, fetch } from "undici";
import type { Config } from "#platform/base/config.ts";
import { isPublicAddress } from "./addresses.ts";
import { privateAddress } from "./problems.ts";

/** The socket connects to the very addresses that were checked, so a second DNS answer cannot differ. */
const publicLookup: LookupFunction = (hostname, options, done) =>
  lookup(hostname, { ...options, all: true }, (error, found) => {
    if (error) return done(error, []);
    if (!found.every(({ address }) => isPublicAddress(address))) return done(privateAddress(hostname), []);
    return options.all ? done(null, found) : done(null, found[0]?.address ?? "", found[0]?.family);
  });

const publicOnly = new Agent({ connect: { lookup: publicLookup } });
const open = new Agent();

/** With an environment, its proxy is used, which then looks the name up itself. */
export function dispatcherFor(mayBePrivate: boolean, env: Config["env"] = {}): Dispatcher {
  const [httpProxy, httpsProxy, noProxy] = ["http_proxy", "https_proxy", "no_proxy"].map(
    (name) => env[name] ?? env[name.toUpperCase()] ?? "",
  );
  if (!httpProxy && !httpsProxy) return mayBePrivate ? open : publicOnly;
  return new EnvHttpProxyAgent({
    httpProxy,
    httpsProxy,
    noProxy,
    connect: mayBePrivate ? {} : { lookup: publicLookup },
  });
}

export { fetch };
