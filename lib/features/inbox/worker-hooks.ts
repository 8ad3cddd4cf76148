import { retarget, retargetJob } from "#core/conversations/retarget.ts";
import type { WorkerHooks } from "#core/operations/hooks.ts";
import { carryOutHeld, decisionDue } from "./held-decisions.ts";
import { rerunDue, rerunMany } from "./many.ts";

export const inboxHooks: WorkerHooks = {
  jobs: (store, portsFor) => [
    rerunDue.handledBy((job) => rerunMany(store, job, portsFor)),
    retargetJob.handledBy(({ mailboxId }) => retarget(store, mailboxId)),
    decisionDue.handledBy((held) => carryOutHeld(store, held)),
  ],
};
