import { domainOf } from "./address.ts";
import type { Address, Mail } from "./mail.ts";

/** Microsoft 365 leaves its name out of Authentication-Results; this `authservId` stands for it. */
const UNNAMED_SERVER = "microsoft";

/**
 * Any sender can write Authentication-Results, so a pass counts only from the topmost headers, under our server's
 * name. A failure needs no name, because forging one gains nothing.
 */
export function dmarcOf(headers: Mail["headers"], from: Address | null, authservId?: string): Mail["dmarc"] {
  let topmost: string | undefined;
  for (const [name, value] of headers) {
    if (name !== "authentication-results") continue;
    const clauses = clausesOf(value);
    const server = serverOf(clauses[0] ?? "");
    topmost ??= server;
    // Fastmail spreads one verdict over several headers.
    if (server !== topmost) break;
    const verdict = clauses.find((clause) => /^dmarc\s*=/.test(clause));
    if (!verdict) continue;
    if (/^dmarc\s*=\s*fail\b/.test(verdict)) return "fail";
    const checkedDomain = /\bheader\.from=([^\s]+)/.exec(verdict)?.[1];
    const passed = /^dmarc\s*=\s*pass\b/.test(verdict) && from !== null && checkedDomain === domainOf(from.address);
    return passed && isOurServer(server, authservId) ? "pass" : "unknown";
  }
  return "unknown";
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

function serverOf(firstClause: string): string {
  return firstClause.includes("=") ? UNNAMED_SERVER : (firstClause.split(/\s/, 1)[0] ?? "");
}

function isOurServer(server: string, authservId: string | undefined): boolean {
  const ours = authservId?.toLowerCase();
  return !!ours && (server === ours || server.endsWith(`.${ours}`));
}
