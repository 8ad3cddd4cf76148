import { isDeepStrictEqual } from "node:util";
import type { ToolApprovalStatus, TypedToolCall } from "ai";
import type { Problem } from "#platform/base/errors.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import { after, type EventOf, eventOn, ofType } from "./journal.ts";
import { type Agent, ownEvents, type Tools, traitsOf } from "./tools/tool.ts";

/** Whether a call runs, is refused or waits for a person. */
export function approvalOf(agent: Agent, { toolCallId, toolName, input }: TypedToolCall<Tools>): ToolApprovalStatus {
  const { events } = agent.journal;
  // A decision holds whatever has become of the tool's rules, and lets the call leave once, even across a crash.
  const decision = eventOn(events, "decision", toolCallId);
  if (decision) return decision.approved && !eventOn(events, "started", toolCallId) ? "approved" : "denied";

  const { kind, replacesLast } = traitsOf(agent.tools[toolName]);
  const needsPerson = kind === "write" || kind === "question";
  // Reading again is fair once an action may have changed things, or the answer has left the context.
  const since = needsPerson ? ownEvents(agent) : after(ownEvents(agent), "decision", "summary", "rewind");
  const made = ofType(since, "result").filter(({ failed, name }) => !failed && name === toolName);
  const same = (replacesLast ? made.slice(-1) : made).find((result) => isDeepStrictEqual(result.input, input));
  if (!same) return needsPerson ? "user-approval" : "not-applicable";
  const reason = `You already made this exact call; its result is r${same.call}. Use that, or do something else.`;
  return { type: "denied", reason };
}

export function waitingFor({ name, input, tool }: EventOf<"request">): Problem {
  if (tool) {
    const message = `The agent wants to call ${name}.`;
    return { code: "tool-needs-approval", message, remedy: "Approve, edit or deny the call.", values: { tool: name } };
  }
  const question = clip(oneLine(String(input.question)), 500);
  const message = `The agent asks: ${question}`;
  return { code: "agent-question", message, remedy: "Answer, and it carries on.", values: { question } };
}
