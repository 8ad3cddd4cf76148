import { domainToUnicode } from "node:url";
import { decodeWords } from "postal-mime";
import { oneLine } from "#platform/base/text.ts";
import { comparableAddress, isMailbox } from "./address.ts";
import type { Mail } from "./mail.ts";

/** Stands where an erased address stood. It is no address, so nothing can be sent to it. */
const ERASED = "[erased]";

// Neither dana@example.com nor ana@example.com.au is ana@example.com.
const START = String.raw`(?<![\p{L}\p{N}][+'&-]{0,3}|[\p{L}\p{N}_+-]\.|_)`;
const END = String.raw`(?![\p{L}\p{N}_]|[.-][\p{L}\p{N}])`;
const ANY_ADDRESS = new RegExp(
  String.raw`${START}[\p{L}\p{N}_][\p{L}\p{M}\p{N}._+'&-]{0,63}@[\p{L}\p{M}\p{N}_]+(?:[.-]+[\p{L}\p{M}\p{N}_]+)*`,
  "gu",
);
const ANY_NAME = String.raw`(?:"[^"]{0,300}"|[^\s,:;<>"][^,:;<>"]{0,300})`;

export type Mentions = ReturnType<typeof mentionsOf>;

/**
 * Finds and removes one address in text and in plain JSON. A name that the mails in `namedIn` give it goes too, where
 * it stands as `name <address>`.
 */
export function mentionsOf(given: string, namedIn: Mail[] = []) {
  const address = comparableAddress(given);
  const is = (value: unknown) => typeof value === "string" && comparableAddress(value) === address;
  const isParty = (value: unknown) => isRecord(value) && is(value.address) && "name" in value;
  const names = new Set(
    namedIn
      .flatMap(partiesOf)
      .filter(isParty)
      .map(({ name }) => literally(name)),
  );
  const spellings = [...new Set([...spellingsOf(address), encodeURIComponent(address).toLowerCase()])];
  const bare = `${START}(?:${spellings.map(literally).join("|")})${END}`;
  const after = (name: string) => new RegExp(String.raw`${name}\s{0,20}<${bare}>|${bare}`, "giu");
  const anywhere = new RegExp(bare, "iu");
  const inText = after(`"?(?:${[...names].filter(Boolean).join("|") || "(?!)"})"?`);
  const inHeader = after(ANY_NAME);

  const areIn = (value: unknown) => stringsIn(value).some((text) => anywhere.test(text));
  const fromText = (text: string) => (anywhere.test(text) ? text.replace(inText, ERASED) : text);

  function fromHeader(line: string): string {
    const plain = anywhere.test(line) ? line.replace(inHeader, ERASED) : line;
    const decoded = decodeWords(plain);
    return anywhere.test(decoded) ? oneLine(fromText(decoded)) : plain;
  }

  function from(value: unknown, clean = fromText): unknown {
    if (typeof value === "string") return clean(value);
    if (Array.isArray(value)) return value.filter((item) => !isParty(item)).map((item) => from(item, clean));
    if (!isRecord(value)) return value;
    const fields = Object.entries(isParty(value) ? { ...value, name: "" } : value);
    return Object.fromEntries(
      fields.map(([key, item]) => [clean(key), from(item, key === "headers" ? fromHeader : clean)]),
    );
  }

  return {
    address,
    spellings,
    is,
    areIn,
    /** The lines of text that hold it. */
    linesIn: (value: unknown) =>
      stringsIn(value).flatMap((text) => text.split("\n").filter((line) => anywhere.test(line))),
    removedFrom: <Value>(value: Value) => from(value) as Value,
    removedFromHeader: fromHeader,
  };
}

/** An address with its domain in punycode and with accents, since either may have been written. */
export function spellingsOf(address: string): [string, string] {
  const ascii = comparableAddress(address);
  return [
    ascii,
    ascii.includes("xn--") ? ascii.replace(/[^@]+$/, (domain) => domainToUnicode(domain) || domain) : ascii,
  ];
}

/** Every address in a text, or anywhere in plain JSON. */
export function addressesIn(value: unknown): string[] {
  return stringsIn(value)
    .filter((text) => text.includes("@"))
    .flatMap((text) => [...(isMailbox(text) ? [text] : []), ...(text.match(ANY_ADDRESS) ?? [])]);
}

function partiesOf({ from, replyTo, forwardedFrom, to, cc, bcc = [], otherReplyTo = [] }: Mail) {
  return [from ?? [], replyTo ?? [], forwardedFrom ?? [], to, cc, bcc, otherReplyTo].flat();
}

/** Whether the mail is their own, and not somebody else's that names them: by them, returned from them, or sent to them alone. */
export function isOwnMail(person: Mentions, { mail, direction }: { mail: Mail; direction: "in" | "out" }): boolean {
  if (direction === "in") {
    const returned = mail.automated === "bounce" && person.areIn(mail);
    return returned || person.is(mail.from?.address) || person.is(mail.replyTo?.address);
  }
  const blind = addressesIn(mail.headers.filter(([name]) => name === "bcc"));
  const recipients = [...mail.to, ...mail.cc, ...(mail.bcc ?? [])].map(({ address }) => address).concat(blind);
  return recipients.some(person.is) && recipients.every((one) => person.is(one) || one === mail.from?.address);
}

/** Whether they stand in any header, or wrote what the mail forwards. */
export function isPartyTo(person: Mentions, mail: Mail): boolean {
  return person.areIn([partiesOf(mail), mail.headers.filter(([name]) => name !== "subject")]);
}

export function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (Array.isArray(value)) return value.flatMap(stringsIn);
  return isRecord(value) ? stringsIn(Object.entries(value)) : [];
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !ArrayBuffer.isView(value);
}

function literally(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}
