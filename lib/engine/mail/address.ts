import { SortroomError } from "#platform/base/errors.ts";
import { clip, oneLine } from "#platform/base/text.ts";

const MAX_ADDRESS_LENGTH = 254;
const LOCAL_PART = /^[^\s\p{C}"(),:;<>@[\\\]]+$/u;
const DOMAIN = /^[\p{L}\p{M}\p{N}_-]+(?:\.[\p{L}\p{M}\p{N}_-]+)*$/u;

/** For what people type, where "jane@gmail" is a slip. */
export function isAddress(text: string): boolean {
  return isMailbox(text) && /\.|^localhost$/.test(domainOf(text));
}

/** One bare address, with nothing that could add a recipient, a header or an SMTP command. */
export function isMailbox(text: string): boolean {
  const at = text.lastIndexOf("@");
  return (
    at > 0 && text.length <= MAX_ADDRESS_LENGTH && LOCAL_PART.test(text.slice(0, at)) && DOMAIN.test(text.slice(at + 1))
  );
}

/** In lower case; empty when there is none. */
export function domainOf(address: string): string {
  const at = address.lastIndexOf("@");
  return at < 0 ? "" : address.slice(at + 1).toLowerCase();
}

/** The one form in which addresses are compared: lower case, with an accented domain in punycode. */
export function comparableAddress(address: string): string {
  const lower = address.toLowerCase();
  if (!/[^ -~]/.test(lower)) return lower;
  const domain = domainOf(lower);
  const ascii = DOMAIN.test(domain) && URL.parse(`http://${domain}`)?.hostname;
  return lower.slice(0, lower.length - domain.length).normalize() + (ascii || domain);
}

/** Compared as `comparableAddress` has it, and counting `help+orders@` as `help@`. */
export function isAmong(address: string, known: readonly string[]): boolean {
  const exact = comparableAddress(address);
  const untagged = exact.replace(/\+[^@]*/, "");
  return known.map(comparableAddress).some((one) => one === exact || one === untagged);
}

export function invalidAddress(address: string): SortroomError {
  const shown = clip(oneLine(address), 100);
  return new SortroomError("invalid", {
    code: "invalid-address",
    message: `"${shown}" is not an e-mail address.`,
    remedy: "Write one address, such as jane@example.org.",
    values: { address: shown },
  });
}

/** One person, however they tag their address: `dana+1@…` and `d.ana@…` are Dana. */
export function correspondentOf(address: string): string {
  const at = address.lastIndexOf("@");
  return address.slice(0, at).replace(/\+.*|\./g, "") + address.slice(at);
}
