import { z } from "zod";
import { defineSetting } from "#platform/db/settings.ts";
import type { Store } from "#platform/db/store.ts";
import { hostFrom, isListed } from "./addresses.ts";

/** Hosts that may be reached although they are on a private network. */
export const allowedHosts = defineSetting("allowed-hosts", z.array(z.string()).default([]));

export function environmentHosts(store: Store): string[] {
  return (store.config.env.SORTROOM_ALLOWED_HOSTS ?? "").split(/[\s,]+/).flatMap((entry) => hostFrom(entry) ?? []);
}

export async function isAllowedHost(store: Store, url: URL): Promise<boolean> {
  return isListed(url, [...environmentHosts(store), ...(await allowedHosts.get(store))]);
}
