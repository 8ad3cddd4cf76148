import { Resolver } from "node:dns/promises";
import { domainToASCII } from "node:url";
import { type Endpoint, overTls, PROVIDERS, type Provider, providerAt } from "#core/mailboxes/providers.ts";
import { domainOf } from "#engine/mail/address.ts";

export interface Suggestion {
  imap: Endpoint;
  smtp: Endpoint;
  provider: Pick<Provider, "id" | "name" | "password" | "oauth"> | null;
  /** Only a known provider's servers are certain. DNS can be forged, so the person sees any others before a password goes there. */
  source: "provider" | "dns" | "guess";
}

export type Dns = Pick<Resolver, "resolveMx" | "resolveSrv">;

/** RFC 6761: nobody is to be asked about these. */
const RESERVED = /(^|\.)(test|example|invalid|localhost|example\.(com|net|org))$/;

/** By the address's domain, then by who receives its mail, then by its RFC 6186 records, and last by custom. */
export async function suggestServers(
  address: string,
  dns: Dns = new Resolver({ timeout: 1500, tries: 1 }),
): Promise<Suggestion> {
  const domain = domainToASCII(domainOf(address));
  const guess: Suggestion = {
    imap: overTls(`imap.${domain}`, 993),
    smtp: overTls(`smtp.${domain}`, 465),
    provider: null,
    source: "guess",
  };
  const known = PROVIDERS.find(({ domains }) => domains.includes(domain));
  if (known) return presetOf(known, domain);
  if (!domain || RESERVED.test(domain)) return guess;

  async function service(name: string, tls: boolean): Promise<Endpoint | undefined> {
    const [record] = byPriority(await dns.resolveSrv(`_${name}._tcp.${domain}`).catch(() => []));
    // A lone dot says that the service is not offered.
    return record?.name.replace(".", "") ? { host: record.name, port: record.port, tls } : undefined;
  }
  const [exchanges, imaps, imap, smtps, smtp] = await Promise.all([
    dns.resolveMx(domain).catch(() => []),
    service("imaps", true),
    service("imap", false),
    service("submissions", true),
    service("submission", false),
  ]);
  const host = providerAt(byPriority(exchanges)[0]?.exchange ?? "");
  if (host) return presetOf(host, domain);
  return {
    ...guess,
    imap: imaps ?? imap ?? guess.imap,
    smtp: smtps ?? smtp ?? guess.smtp,
    source: imaps || imap ? "dns" : "guess",
  };
}

export function presetOf({ id, name, password, oauth, imap, smtp, domains }: Provider, domain: string): Suggestion {
  // Microsoft's personal accounts send through a host of their own.
  const host = id === "microsoft" && domains.includes(domain) ? "smtp-mail.outlook.com" : smtp.host;
  return { imap, smtp: { ...smtp, host }, provider: { id, name, password, oauth }, source: "provider" };
}

function byPriority<Entry extends { priority: number }>(records: Entry[]): Entry[] {
  return records.toSorted((one, other) => one.priority - other.priority);
}
