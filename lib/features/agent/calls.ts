import { isDeepStrictEqual } from "node:util";
import { isSortroomError, type Problem } from "#platform/base/errors.ts";
import { isObject } from "#platform/base/json.ts";
import { SECOND } from "#platform/base/time.ts";
import { jsonIn } from "#platform/models/model.ts";
import { askPerson, carryOutDecision } from "./asking.ts";
import { after, type EventOf, ofType } from "./journal.ts";
import { timeLeft } from "./limits.ts";
import { type Agent, type Call, type Output, ownEvents, type Tool, ToolFailure } from "./tools/tool.ts";

const LONGEST_RESULT = 200_000;
const TOOL_TIMEOUT = 30 * SECOND;

/** Checks a call, runs it, and records its result. Returns why, if it must wait for a person instead. */
export async function settleCall(
  agent: Agent,
  { id, name, input: written }: EventOf<"turn">["calls"][number],
  reason: string,
): Promise<Problem | undefined> {
  const tool = agent.tools.find((candidate) => candidate.name === name);
  const input = written.trim() ? jsonIn(written) : {};
  const call: Call = { id, name, input: isObject(input) ? input : {}, agent, timeout: TOOL_TIMEOUT };
  const started = performance.now();
  const record = (output: Output) => recordResult(call, output, performance.now() - started);
  const refuse = (text: string) => record({ text, failed: true, trusted: true });

  // A decision holds, whatever has become of the tool's rules while the run waited.
  const decision = ofType(agent.journal.events, "decision").find((event) => event.call === id);
  if (decision) return record(await carryOutDecision(decision, tool, call));
  if (!tool) return refuse(`There is no tool called ${name}. Use one of those on offer.`);
  if (!isObject(input)) return refuse("The arguments are not a JSON object. Send them again as valid JSON.");
  const mistake = tool.check(input) ?? repetition(tool, call);
  if (mistake) return refuse(mistake);
  if (tool.kind === "write" || tool.kind === "question") return askPerson(tool, call, reason);
  if (tool.kind === "own" && !tool.timed) return recordResult(call, await attempt(tool, call));
  const timeout = Math.min(TOOL_TIMEOUT, timeLeft(agent.settings.limits, agent.journal.events));
  return record(await attempt(tool, { ...call, timeout }));
}

/** A tool's failure is news for the model. A model's failure, inside one of the agent's own tools, stops the loop. */
export async function attempt(tool: Tool, call: Call): Promise<Output> {
  try {
    return { evidence: tool.kind === "read", ...(await tool.run(call.input, call)) };
  } catch (error) {
    if (error instanceof ToolFailure) return { text: error.message, failed: true };
    if (isSortroomError(error) && tool.kind === "read") return { text: error.problem.message, failed: true };
    throw error;
  }
}

export async function recordResult(
  { id, name, input, agent }: Call,
  output: Output,
  latency?: number,
): Promise<undefined> {
  const kept = output.text.slice(0, LONGEST_RESULT).toWellFormed();
  const text = kept.length < output.text.length ? `${kept}\n[The rest was too long to keep.]` : kept;
  const { journal, worker } = agent;
  await journal.append({
    type: "result",
    worker,
    call: id,
    name,
    input,
    latency: latency && Math.round(latency),
    ...output,
    text,
  });
}

/** Reading again is fair once an action may have changed things, or the answer has left the context. */
function repetition(tool: Tool, { agent, name, input }: Call): string | undefined {
  const events = ownEvents(agent);
  const since = tool.kind === "read" || tool.kind === "own" ? after(events, "decision", "summary", "rewind") : events;
  const made = ofType(since, "result").filter((result) => !result.failed && result.name === name);
  const same = (tool.replacesLast ? made.slice(-1) : made).find((result) => isDeepStrictEqual(result.input, input));
  return same && `You already made this exact call; its result is r${same.call}. Use that, or do something else.`;
}
