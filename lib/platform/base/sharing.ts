/** In a list of mailboxes, it stands for all of them, later ones too. */
export const EVERY_MAILBOX = "*";

export interface Shared {
  /** The mailboxes that it serves. Null until somebody chooses: all that are connected, but no later one. */
  mailboxIds?: string[] | null | undefined;
}

/** Whether the thing serves one of the mailboxes. Null stands for somebody who is kept to none. */
export function servesAny({ mailboxIds }: Shared, wanted: string[] | null): boolean {
  return !wanted || wanted.some((id) => !mailboxIds || mailboxIds.includes(EVERY_MAILBOX) || mailboxIds.includes(id));
}
