import type { Problem } from "../base/errors.ts";
import { clip, oneLine } from "../base/text.ts";
import { ofType } from "./journal.ts";
import { type Call, type Output, type Tool, ToolFailure } from "./tools/tool.ts";

/** A question, or a call that needs approval: pauses until a person has decided, and then runs at most once. */
export async function settleAsked(tool: Tool, call: Call, reason: string): Promise<Output | { ask: Problem }> {
  const { journal } = call.agent;
  const ofThisCall = journal.events.filter((event) => "call" in event && event.call === call.id);
  const [decision] = ofType(ofThisCall, "decision");
  if (!decision) {
    const { description, schema, pinned = {} } = tool;
    const shown = tool.kind === "write" ? { description, schema: { ...schema }, pinned } : undefined;
    if (ofThisCall.length === 0)
      await journal.append({ type: "request", call: call.id, name: tool.name, input: call.input, tool: shown, reason });
    return { ask: tool.kind === "write" ? needsApproval(tool.name) : asksQuestion(String(call.input.question)) };
  }
  const note = decision.note ? ` They say: ${decision.note}` : "";
  if (tool.kind === "question")
    return { text: `A colleague read your question.${note}`, trusted: true, evidence: true };
  if (!decision.approved)
    return { text: `A colleague denied this call, so it did not run.${note}`, trusted: true, action: "denied" };
  if (ofType(ofThisCall, "started").length > 0) return unclear(tool.name);

  const input = decision.input ?? call.input;
  const edited = decision.input ? `A colleague changed the arguments to ${JSON.stringify(input)}.\n` : "";
  try {
    const mistake = tool.check(input);
    if (mistake) throw new ToolFailure(mistake);
    const beforeSending = () => journal.append({ type: "started", call: call.id, name: tool.name, input });
    const output = await tool.run(input, { ...call, beforeSending });
    return { ...output, text: edited + output.text, evidence: true, action: "done" };
  } catch (error) {
    if (!(error instanceof ToolFailure)) throw error;
    return error.unclear ? unclear(tool.name) : { text: edited + error.message, failed: true, action: "failed" };
  }
}

function unclear(tool: string): Output {
  const message = `The call to ${tool} was sent, but no answer came back, so it may or may not have taken effect.`;
  const remedy = "Check in that system, then write the reply yourself. Sortroom will not repeat the call.";
  const problem = { code: "tool-outcome-unclear", message, remedy, values: { tool } };
  return { text: message, trusted: true, action: "unclear", ending: { problem } };
}

function needsApproval(tool: string): Problem {
  return {
    code: "tool-needs-approval",
    message: `The agent wants to call ${tool}.`,
    remedy: "Approve, edit or deny the call.",
    values: { tool },
  };
}

function asksQuestion(asked: string): Problem {
  const question = clip(oneLine(asked), 500);
  return {
    code: "agent-question",
    message: `The agent asks: ${question}`,
    remedy: "Answer, and it carries on.",
    values: { question },
  };
}
