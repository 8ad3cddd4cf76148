import type { Store } from "#platform/db/store.ts";
import type { Flagged } from "./answered.ts";
import type { Mailbox } from "./schema.ts";
import type { Receive } from "./sync.ts";

/** What a transport does with what it finds. */
interface Delivery {
  receive: Receive;
  /** Mail that somebody has answered in another program. */
  onAnswered(flagged: Flagged[]): Promise<void>;
  /** False once another process may have taken over the mailbox. */
  inCharge(): boolean;
}

/** Brings one mailbox's mail in, and takes its approved drafts and its changes out, until the returned function is called. */
export type Transport = (store: Store, mailbox: Mailbox, delivery: Delivery) => () => Promise<void>;
