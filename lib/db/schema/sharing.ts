import { json } from "../columns.ts";

/** In a list of mailboxes, it stands for all of them, later ones too. */
export const EVERY_MAILBOX = "*";

export interface Shared {
  /** The mailboxes that it serves. Null until somebody chooses: all that are connected, but no later one. */
  mailboxIds?: string[] | null | undefined;
}

export const sharedColumns = () => ({ mailboxIds: json<string[]>() });
