import { lookup } from "node:dns";
import type { LookupFunction } from "node:net";
import { Agent, fetch } from "undici";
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

export { fetch, open, publicOnly };
