import type { Email } from "postal-mime";
import { comparableAddress, isAmong } from "./address.ts";
import { firstMailbox, type HeaderIndex, mailboxesOf } from "./headers.ts";
import type { Mail } from "./mail.ts";

export interface Parties extends Pick<Mail, "from" | "to" | "cc" | "replyTo" | "otherReplyTo"> {
  /** One of our own groups passed the mail on, so its list headers say nothing about the sender. */
  relayed: boolean;
}

/** Who wrote, to whom, and where a reply goes. `own` holds our addresses and our groups. */
export function partiesOf(email: Email, headers: HeaderIndex, own: readonly string[]): Parties {
  const relayed = isRelayed(headers, own);
  const replyTargets = mailboxesOf(email.replyTo);
  // A Reply-To that points back at us, as groups set it, would never reach the customer.
  const outside = new Map(replyTargets.map((target) => [comparableAddress(target.address), target]));
  const [outsideTarget, ...others] = [...outside.values()].filter(({ address }) => !isAmong(address, own));
  let from = mailboxesOf(email.from && [email.from])[0] ?? firstMailbox(headers.get("from"));
  if (relayed && from && isAmong(from.address, own)) {
    // To pass DMARC, a group puts its own address in From and keeps the author elsewhere.
    const author = firstMailbox(headers.get("x-original-from"));
    from = author ?? outsideTarget ?? firstMailbox(headers.get("x-original-sender")) ?? from;
  }
  return {
    from,
    to: mailboxesOf(email.to),
    cc: mailboxesOf(email.cc),
    replyTo: outsideTarget ?? from ?? replyTargets[0] ?? null,
    ...(others.length > 0 && { otherReplyTo: others }),
    relayed,
  };
}

function isRelayed(headers: HeaderIndex, own: readonly string[]): boolean {
  const names = ["list-id", "list-post", "mailing-list", "x-beenthere"].flatMap(
    (name) =>
      headers
        .get(name)
        ?.toLowerCase()
        .split(/[\s<>:;,?]+/) ?? [],
  );
  if (names.length === 0) return false;
  // List-Id spells the group's address with a dot for the at sign.
  return own.some((address) => [address, address.replace("@", ".")].some((name) => names.includes(name.toLowerCase())));
}
