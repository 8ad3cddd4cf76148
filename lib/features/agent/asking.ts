import type { Problem } from "#platform/base/errors.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import { type EventOf, ofType } from "./journal.ts";
import { type Call, type Output, type Tool, ToolFailure } from "./tools/tool.ts";
import { callInWords, outcomeUnclear } from "./undone.ts";

/** Puts a question, or a call that needs approval, before a person. Returns what the run waits for. */
export async function askPerson(tool: Tool, { id, input, agent }: Call, reason: string): Promise<Problem> {
  const { name, description, schema, pinned = {} } = tool;
  const shown = tool.kind === "write" ? { description, schema: { ...schema }, pinned } : undefined;
  if (!ofType(agent.journal.events, "request").some(({ call }) => call === id))
    await agent.journal.append({ type: "request", call: id, name, input, tool: shown, reason });
  return shown ? needsApproval(name) : asksQuestion(String(input.question));
}

/** An approved call runs at most once, even across a crash. */
export async function carryOutDecision(
  decision: EventOf<"decision">,
  tool: Tool | undefined,
  call: Call,
): Promise<Output> {
  const { id, name, agent } = call;
  const note = decision.note ? ` They say: ${decision.note}` : "";
  if (!ofType(agent.journal.events, "request").find((request) => request.call === id)?.tool)
    return { text: `A colleague read your question.${note}`, trusted: true, evidence: true };
  if (!decision.approved)
    return { text: `A colleague denied this call, so it did not run.${note}`, trusted: true, action: "denied" };
  const input = decision.input ?? call.input;
  if (ofType(agent.journal.events, "started").some((started) => started.call === id)) return unclear(name, input);

  const edited = decision.input ? `A colleague changed the arguments to ${JSON.stringify(input)}.\n` : "";
  const failed = (text: string): Output => ({ text: edited + text, failed: true, action: "failed" });
  if (!tool || tool.check(input)) return failed("Nothing was run: the tool was changed or removed meanwhile.");
  try {
    const beforeSending = () => agent.journal.append({ type: "started", call: id, name, input });
    const output = await tool.run(input, { ...call, beforeSending });
    return { ...output, text: edited + output.text, evidence: true, action: "done" };
  } catch (error) {
    if (!(error instanceof ToolFailure)) throw error;
    return error.unclear ? unclear(name, input) : failed(error.message);
  }
}

function unclear(name: string, input: Call["input"]): Output {
  const problem = outcomeUnclear(callInWords({ name, input }));
  return { text: problem.message, trusted: true, action: "unclear", ending: { problem } };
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
