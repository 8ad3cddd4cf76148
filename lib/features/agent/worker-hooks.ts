import type { WorkerHooks } from "#core/operations/hooks.ts";
import { agentPort } from "#features/models/port.ts";
import { modelOf } from "#platform/models/models.ts";
import { callCheck } from "./journal.ts";
import { checkApprovedCall } from "./not-done.ts";

export const agentHooks: WorkerHooks = {
  async ports(store, scope) {
    const model = scope.model ?? (await modelOf(store));
    return model ? { agent: agentPort(model, { store, ...scope }) } : {};
  },
  jobs: (store) => [callCheck.handledBy((check) => checkApprovedCall(store, check))],
  async onDecision(store, draft) {
    if (draft.rung === "agent") await (await import("./lessons.ts")).learnFromEdit(store, draft);
  },
};
