import type { Mailbox } from "#core/mailboxes/schema.ts";
import { mailboxFacts } from "#core/runs/run-input.ts";
import { compileFlow } from "#engine/flow/compile.ts";
import { dryRun } from "#engine/flow/dry-run.ts";
import { FLOW_FORMAT } from "#engine/flow/flow.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { lookupPort } from "#features/tables/lookup-port.ts";
import type { Store } from "#platform/db/store.ts";
import { stepsOf } from "./changes.ts";

/** Returns how to run a mail through the branch, on the real engine and today's tables. Null means that it passes the mail on. */
export function branchTrial(store: Store, mailbox: Mailbox, branch: Parameters<typeof stepsOf>[0]) {
  if (branch.template === null) return async () => null;
  const flow = compileFlow({ format: FLOW_FORMAT, name: branch.name, ...stepsOf(branch, {}) });
  return async (mail: Mail, address: string): Promise<string | null> => {
    const ports = { lookup: lookupPort(store, address, { mailboxId: mailbox.id, flow: flow.definition }) };
    const run = await dryRun(flow, { mail, unanswered: [mail], mailbox: mailboxFacts(mailbox), now: mail.date, ports });
    return run.proposals[0]?.text ?? null;
  };
}
