import type { Conversation } from "#core/conversations/schema.ts";

type Party = Pick<Conversation, "id" | "mailboxId" | "address" | "place"> & Partial<Pick<Conversation, "kind">>;

/** Replies, quotes, look-ups and the agent are bound to a conversation's address, so it never holds another's mail. */
export function mayMerge(one: Party, other: Party): boolean {
  const isPersons = ({ kind, place }: Party) => (kind ?? place) !== "automated";
  const same = one.mailboxId === other.mailboxId && one.address === other.address;
  return one.id !== other.id && same && one.address !== "" && isPersons(one) && isPersons(other);
}
