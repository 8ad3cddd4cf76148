import type { Mailbox } from "../../db/schema/mailboxes.ts";
import type { Store } from "../../db/store.ts";
import { compileFlow } from "../../flow/compile.ts";
import { dryRun } from "../../flow/dry-run.ts";
import { FLOW_FORMAT } from "../../flow/flow.ts";
import type { Mail } from "../../mail/mail.ts";
import { mailboxFacts } from "../../runs/situation.ts";
import { lookupPort } from "../../tables/lookup-port.ts";
import { stepsOf } from "./changes.ts";

/** Returns how to run a mail through the branch, on the real engine and today's tables. Null means that it passes the mail on. */
export function branchTrial(store: Store, mailbox: Mailbox, branch: Parameters<typeof stepsOf>[0]) {
  const flow = compileFlow({ format: FLOW_FORMAT, name: branch.name, ...stepsOf(branch, {}) });
  return async (mail: Mail, address: string): Promise<string | null> => {
    const ports = { lookup: lookupPort(store, address, { mailboxId: mailbox.id, flow: flow.definition }) };
    const run = await dryRun(flow, { mail, unanswered: [mail], mailbox: mailboxFacts(mailbox), now: mail.date, ports });
    return run.proposals[0]?.text ?? null;
  };
}
