import type { Mailbox } from "../db/schema/mailboxes.ts";
import type { CompiledFlow } from "../flow/compile.ts";
import type { Model } from "../models/model.ts";
import type { Ports } from "../steps/ports.ts";

/** What a run's ports are bound to. */
export interface RunScope {
  mailbox: Mailbox;
  /** The address that replies go to. No port may return anybody else's data. */
  address: string;
  flowId: string;
  flow: CompiledFlow;
  /** Null for a pasted mail or a saved case. */
  conversationId: string | null;
  /** The newest message's row, if it is stored. */
  messageId: string | null;
  /** Null in a dry run, which may read and may pay for model calls, but changes nothing else. */
  runId: string | null;
  /** In place of the installation's, as in an evaluation. */
  model?: Model | undefined;
}

export type PortsFor = (scope: RunScope) => Promise<Ports>;
