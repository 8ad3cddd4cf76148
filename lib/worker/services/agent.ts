import { callCheck } from "../../agent/journal.ts";
import { checkApprovedCall } from "../../agent/not-done.ts";
import { modelOf } from "../../models/models.ts";
import { agentPort } from "../model-port.ts";
import type { Service } from "../service.ts";

export const agentService: Service = {
  async ports(store, scope) {
    const model = scope.model ?? (await modelOf(store));
    return model ? { agent: agentPort(model, { store, ...scope }) } : {};
  },
  jobs: (store) => [callCheck.handledBy((check) => checkApprovedCall(store, check))],
  async onDecision(store, draft) {
    if (draft.rung === "agent") await (await import("../../agent/lessons.ts")).learnFromEdit(store, draft);
  },
};
