import { domainOf, isAmong } from "./address.ts";
import type { Evidence } from "./robots.ts";

/** "E-mail: jane@example.org", with the value on the same line or below. */
const ADDRESS_FIELD = /^[^\n:@]{0,20}mail[^\n:@]{0,12}[:\n][\s*<]{0,9}([^\s<>@:]{1,64}@[\p{L}\p{N}.-]{1,200})/imu;

/**
 * Whether a program may have sent this for a person, as contact forms and marketplaces do. They mark such mail as bulk
 * or generated just as newsletters do, and a newsletter in view does less harm than a complaint out of it.
 */
export function isSentForPerson({ headers, parties, text, own, forms }: Evidence, toNoReply: boolean): boolean {
  const { from, replyTo } = parties;
  if (!from || !replyTo) return false;
  if (isAmong(from.address, forms)) return true;
  if (toNoReply) {
    const named = ADDRESS_FIELD.exec(text.slice(0, 4000))?.[1];
    return !!named && !isAmong(named, own) && siteOf(named) !== siteOf(from.address);
  }
  // A discussion list also points replies away from its sender.
  const isDiscussion = headers.has("list-post") && !isAmong(from.address, own);
  return !isDiscussion && siteOf(replyTo.address) !== siteOf(from.address);
}

/** The registered part of the domain: example.org for news.example.org, and example.co.uk for itself. */
function siteOf(address: string): string {
  const labels = domainOf(address).split(".");
  return labels.slice(/^(?:com?|org|net|ac|gov|edu|ne|or)$/.test(labels.at(-2) ?? "") ? -3 : -2).join(".");
}
