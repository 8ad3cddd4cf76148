import { domainOf } from "#engine/mail/address.ts";
import { PROVIDERS } from "./providers.ts";
import type { Mailbox } from "./schema.ts";

const PUBLIC_DOMAINS = new Set(PROVIDERS.flatMap(({ domains }) => domains));

/** What the hold policy knows from a mailbox's settings, with nothing sent yet. */
export function factsOf({ address, settings }: Pick<Mailbox, "address" | "settings">, team: string[] = []) {
  const { forms, aliases, autoSendsPerAddress: perAddress, autoSendsPerHour: perHour } = settings;
  const domains = [address, ...aliases].map(domainOf).filter((domain) => !PUBLIC_DOMAINS.has(domain));
  return { forms, colleagues: { domains, addresses: team }, sends: { toAddress: 0, perAddress, thisHour: 0, perHour } };
}
