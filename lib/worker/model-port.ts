import type { Binding } from "../agent/session.ts";
import { clip } from "../base/text.ts";
import { askModel } from "../ladder/ask-model.ts";
import type { CallLabel } from "../models/metered-call.ts";
import type { Model } from "../models/model.ts";
import { mailsForModel, UNTRUSTED_RULE, untrusted } from "../models/untrusted.ts";
import type { AgentPort } from "../steps/agent.ts";
import type { ModelPort } from "../steps/ports.ts";

const LONGEST_FACTS = 6000;

/** A model as steps see it, with or without a database. */
export function modelPort(model: Model, label: Omit<CallLabel, "purpose"> = {}): ModelPort {
  return {
    classify: (question) => askModel(model, question, label),
    async ask({ instructions, mails, facts, ...request }) {
      const known = facts ? `Facts:\n${untrusted(clip(JSON.stringify(facts), LONGEST_FACTS))}\n` : "";
      const { value, usage } = await model.structured({
        ...label,
        ...request,
        instructions: `${instructions}\n${UNTRUSTED_RULE}`,
        prompt: known + mailsForModel(mails),
        maxOutputTokens: 4000,
      });
      return { answer: value, usage };
    },
  };
}

/** With no binding the agent has only the mail itself to go on. */
export function agentPort(model: Model, binding?: Binding): AgentPort {
  return {
    run: async (settings, context) =>
      (await import("../agent/run-agent.ts")).runAgent(model, settings, context, binding),
  };
}
