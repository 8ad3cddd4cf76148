import { isDeepStrictEqual } from "node:util";
import { isSortroomError, type Problem } from "../base/errors.ts";
import { SECOND } from "../base/time.ts";
import { jsonIn } from "../models/model.ts";
import { settleAsked } from "./asking.ts";
import { after, ofType } from "./journal.ts";
import { timeLeft } from "./limits.ts";
import { type Agent, type Call, isRecord, type Output, ownEvents, type Tool, ToolFailure } from "./tools/tool.ts";

const LONGEST_RESULT = 200_000;
const TOOL_TIMEOUT = 30 * SECOND;

/** Checks a call, runs it, and records its result. Returns why, if it must wait for a person instead. */
export async function settleCall(
  agent: Agent,
  { id, name, input: written }: { id: string; name: string; input: string },
  reason: string,
): Promise<Problem | undefined> {
  const tool = agent.tools.find((candidate) => candidate.name === name);
  const input = written.trim() ? jsonIn(written) : {};
  const call: Call = { id, name, input: isRecord(input) ? input : {}, agent, timeout: timeoutFor(agent) };
  const started = performance.now();
  const mistake = !tool
    ? `There is no tool called ${name}. Use one of those on offer.`
    : !isRecord(input)
      ? "The arguments are not a JSON object. Send them again as valid JSON."
      : (tool.check(input) ?? repetition(tool, call));
  let output: Output;
  if (!tool || mistake) output = { text: mistake ?? "", failed: true, trusted: true };
  else if (tool.kind === "read" || tool.kind === "own") output = await attempt(tool, call);
  else {
    const asked = await settleAsked(tool, call, reason);
    if ("ask" in asked) return asked.ask;
    output = asked;
  }
  await recordResult(call, output, tool?.kind === "own" && !tool.timed ? undefined : performance.now() - started);
  return undefined;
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

export function recordResult({ id, name, input, agent }: Call, output: Output, latency?: number): Promise<void> {
  const cut = `${output.text.slice(0, LONGEST_RESULT)}\n[The rest was too long to keep.]`;
  return agent.journal.append({
    type: "result",
    worker: agent.worker,
    call: id,
    name,
    input,
    latency: latency && Math.round(latency),
    ...output,
    text: output.text.length > LONGEST_RESULT ? cut.toWellFormed() : output.text,
  });
}

export function timeoutFor({ settings, journal }: Agent): number {
  return Math.min(TOOL_TIMEOUT, timeLeft(settings.limits, journal.events));
}

/** Reading again is fair once an action may have changed things, or the answer has left the context. */
function repetition(tool: Tool, { agent, name, input }: Call): string | undefined {
  const events = ownEvents(agent);
  const since = tool.kind === "read" || tool.kind === "own" ? after(events, "decision", "summary", "rewind") : events;
  const same = ofType(since, "result").find(
    (result) => !result.failed && result.name === name && isDeepStrictEqual(result.input, input),
  );
  return same && `You already made this exact call; its result is r${same.call}. Use that, or do something else.`;
}
