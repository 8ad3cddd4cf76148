import { mailsForModel, UNTRUSTED_RULE, untrusted } from "#engine/mail/for-models.ts";
import type { AgentPort } from "#engine/steps/agent.ts";
import type { ModelPort } from "#engine/steps/ports.ts";
import type { Binding } from "#features/agent/session.ts";
import { askModel } from "#features/learning/ask-model.ts";
import { clip } from "#platform/base/text.ts";
import type { CallLabel } from "#platform/models/metered-call.ts";
import type { Model } from "#platform/models/model.ts";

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
      (await import("#features/agent/run-agent.ts")).runAgent(model, settings, context, binding),
  };
}
