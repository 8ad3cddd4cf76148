import { ToolLoopAgent, wrapLanguageModel } from "ai";
import type { Problem } from "#platform/base/errors.ts";
import { CALL_SETTINGS, jsonIn } from "#platform/models/model.ts";
import { approvalOf, waitingFor } from "./approvals.ts";
import { ofType } from "./journal.ts";
import { checkProgress } from "./limits.ts";
import { promptFor } from "./prompt.ts";
import { recordStep } from "./results.ts";
import type { Ending } from "./schema.ts";
import { summariseIfFull } from "./summary.ts";
import { type Agent, ownEvents } from "./tools/tool.ts";
import { journalled, openCall } from "./turns.ts";

export type Stop = Ending | { ask: Problem };

/** Runs the SDK's tool loop. Each step reads the journal, so a fresh start and a resumed one are the same. */
export async function work(agent: Agent): Promise<Stop> {
  const { tools, journal, settings } = agent;
  const model = await agent.model.languageModel({ purpose: "agent" });
  // The SDK ignores what a callback throws.
  const failure = new AbortController();
  const loop = new ToolLoopAgent({
    ...CALL_SETTINGS,
    model: wrapLanguageModel({ model, middleware: journalled(agent) }),
    tools,
    toolsContext: Object.fromEntries(Object.keys(tools).map((name) => [name, { agent }])),
    toolApproval: ({ toolCall }) => approvalOf(agent, toolCall),
    async repairToolCall({ toolCall }) {
      // Weak models wrap their arguments in a code fence.
      const input = JSON.stringify(jsonIn(toolCall.input));
      return input ? { ...toolCall, input } : null;
    },
    async prepareStep() {
      if (openCall(agent)) return;
      checkProgress(settings.limits, journal.events);
      await summariseIfFull(agent);
      const { instructions, messages, tools } = promptFor(agent);
      return { instructions, messages, activeTools: tools.map(({ name }) => name) };
    },
    onStepEnd: (step) => recordStep(agent, step).catch((error) => failure.abort(error)),
    stopWhen: () => stopOf(agent) !== undefined,
  });
  // The SDK also stops at a turn with no call, after which the agent is told to make one.
  for (;;) {
    const stop = stopOf(agent);
    if (stop) return stop;
    await loop.generate({ prompt: agent.briefing.task, abortSignal: failure.signal });
    failure.signal.throwIfAborted();
  }
}

function stopOf(agent: Agent): Stop | undefined {
  const events = ownEvents(agent);
  const last = events.at(-1);
  if (last?.type === "request") return { ask: waitingFor(last) };
  if (agent.worker && last?.type === "turn" && last.calls.length === 0)
    return { draft: { text: last.text, notes: {} } };
  return ofType(events, "result").at(-1)?.ending;
}
