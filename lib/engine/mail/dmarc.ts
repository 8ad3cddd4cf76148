import { comparableAddress, domainOf } from "./address.ts";
import type { Address, Mail } from "./mail.ts";

const RESULTS = "authentication-results";
/** Microsoft 365 mostly leaves its name out of Authentication-Results; this `authservId` stands for it. */
const UNNAMED_SERVER = "microsoft";
/** These say all in one header, so a second under their name is the sender's. */
const ONE_HEADER = ["mx.google.com", UNNAMED_SERVER];

/**
 * Any sender can write Authentication-Results, so a pass counts only from the topmost headers, under our server's
 * name. A failure needs no name, because forging one gains nothing.
 */
export function dmarcOf(headers: Mail["headers"], from: Address | null, authservId?: string): Mail["dmarc"] {
  let topmost: string | undefined;
  for (const [name, value] of headers) {
    if (name !== RESULTS) continue;
    const clauses = clausesOf(value);
    const server = serverOf(clauses);
    // Fastmail and others spread one verdict over several headers.
    if (topmost !== undefined && (server !== topmost || ONE_HEADER.includes(server))) break;
    topmost = server;
    const verdict = clauses.find((clause) => /^dmarc\s*=/.test(clause));
    if (!verdict) continue;
    if (/^dmarc\s*=\s*fail\b/.test(verdict)) return "fail";
    const checked = /\bheader\.from=([^\s]+)/.exec(verdict)?.[1];
    // A server may name the parent domain, whose policy it applied.
    const isSenders = from && checked && isWithin(asciiDomain(from.address), asciiDomain(`@${checked}`));
    return /^dmarc\s*=\s*pass\b/.test(verdict) && isSenders && isWithin(server, authservId) ? "pass" : "unknown";
  }
  return "unknown";
}

/** The name on the topmost Authentication-Results, as `authservId` would have to give it. */
export function topmostServer(headers: Mail["headers"]): string | undefined {
  const value = headers.find(([name]) => name === RESULTS)?.[1];
  return value && serverOf(clausesOf(value));
}

/** Comments and quoted strings repeat the sender's words, so they go before anything is read. */
function clausesOf(header: string): string[] {
  return header
    .slice(0, 4000)
    .toLowerCase()
    .replace(/"(?:[^"\\]|\\.)*"?|\([^()]*\)/g, " ")
    .split(";")
    .map((clause) => clause.trim());
}

function serverOf([first = ""]: string[]): string {
  const [name = ""] = first.split(/\s/, 1);
  if (first.includes("=") || name === "mx.microsoft.com") return UNNAMED_SERVER;
  // iCloud gives each of its checks a name of its own.
  return isWithin(name, "icloud.com") ? "icloud.com" : name;
}

function isWithin(name: string, domain: string | undefined): boolean {
  return !!domain && `.${name}`.endsWith(`.${domain.toLowerCase()}`);
}

function asciiDomain(address: string): string {
  return domainOf(comparableAddress(address));
}
