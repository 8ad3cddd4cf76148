import type { Mailbox } from "#core/mailboxes/schema.ts";
import type { CompiledFlow } from "#engine/flow/compile.ts";
import type { Ports } from "#engine/steps/ports.ts";
import type { Model } from "#platform/models/model.ts";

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
