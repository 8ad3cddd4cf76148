import { hostNotNamed, NO_LOOKUPS } from "#engine/steps/lookup.ts";
import type { LookupPort } from "#engine/steps/ports.ts";
import { httpRows } from "#features/tables/http-rows.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { isListed } from "#platform/net/addresses.ts";
import { webAddress } from "#platform/net/fetch.ts";

/** Look-ups with no database, and so with no tables or secrets. Only the named hosts are asked. */
export function lookupAt(hosts: string[], address: string): LookupPort {
  return {
    table: () => Promise.reject(new SortroomError("missing", NO_LOOKUPS)),
    async http(request) {
      if (request.secret) throw new SortroomError("missing", NO_LOOKUPS);
      if (!isListed(webAddress(request.url), hosts)) throw new SortroomError("missing", hostNotNamed(request.url));
      // A redirect could lead to a host that nobody named.
      return httpRows(undefined, address, { ...request, trusted: true, redirect: "manual" });
    },
  };
}
