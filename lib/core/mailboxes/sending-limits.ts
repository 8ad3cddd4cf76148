import type { SendingLimits } from "#core/outbox/due.ts";
import { domainOf } from "#engine/mail/address.ts";
import { type Provider, providerAt } from "./providers.ts";

/** For addresses in the provider's own domains, and in a customer's. A plan that allows less says so by refusing. */
const DAILY: Partial<Record<Provider["id"], { personal: number; business: number }>> = {
  gmail: { personal: 500, business: 2000 },
  microsoft: { personal: 5000, business: 10_000 },
  icloud: { personal: 1000, business: 1000 },
};
const COUNT_RECIPIENTS: Provider["id"][] = ["microsoft", "icloud"];

/** It has no preset, since its servers differ by region and plan. It allows 50 to 500 an hour, by reputation. */
const ZOHO = { hosts: /(^|\.)zoho(cloud)?\.[a-z]{2,3}(\.[a-z]{2})?$/i, perHour: 50 };

export function providerLimits({ host, user }: { host: string; user: string }): SendingLimits {
  const provider = providerAt(host);
  if (!provider) return ZOHO.hosts.test(host) ? { perHour: ZOHO.perHour } : {};
  return {
    perMinute: provider.sendsPerMinute,
    perDay: DAILY[provider.id]?.[provider.domains.includes(domainOf(user)) ? "personal" : "business"],
    counts: COUNT_RECIPIENTS.includes(provider.id) ? "recipients" : "mails",
  };
}
