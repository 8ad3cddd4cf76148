import { asSchema, NoSuchToolError, type StepResult } from "ai";
import { isSortroomError } from "#platform/base/errors.ts";
import { isObject } from "#platform/base/json.ts";
import { type EventOf, eventOn, ofType } from "./journal.ts";
import { type Agent, NoAnswer, type Output, ToolFailure, type Tools, traitsOf } from "./tools/tool.ts";
import { callInWords, type Decided, decidedCalls, outcomeUnclear } from "./undone.ts";

const LONGEST_RESULT = 200_000;

type Step = StepResult<Tools>;

/** Stores what became of a step's one call: its result, or the request to a person. */
export async function recordStep(agent: Agent, step: Step): Promise<void> {
  const [made] = step.toolCalls;
  if (!made) return;
  const { journal, tools } = agent;
  const { toolCallId: id, toolName: name } = made;
  const tool = Object.hasOwn(tools, name) ? tools[name] : undefined;
  // The tool's definition was only left out of the prompt. The call stays open, and the next step runs it.
  if (tool && NoSuchToolError.isInstance(made.error)) return;
  const { kind, timed, pinned = {} } = traitsOf(tool);
  const input = eventOn(journal.events, "request", id)?.input ?? (isObject(made.input) ? made.input : {});
  const call = { call: id, name, input };

  if (tool && step.content.some((part) => part.type === "tool-approval-request" && !part.isAutomatic)) {
    const schema = { ...(await asSchema(tool.inputSchema).jsonSchema) };
    const shown = kind === "write" ? { description: String(tool.description), schema, pinned } : undefined;
    const reason = ofType(journal.events, "turn").findLast(({ worker }) => !worker)?.text ?? "";
    return journal.append({ type: "request", ...call, tool: shown, reason });
  }
  const decided = decidedCalls(journal.events).find((one) => one.call === id);
  const latency = kind === "own" && !timed ? undefined : Math.round(step.performance.toolExecutionMs[id] ?? 0);
  await recordResult(agent, { ...call, latency, ...(decided ? actionIn(step, decided) : outputIn(step, kind)) });
}

export function recordResult({ journal, worker }: Agent, result: Omit<EventOf<"result">, "type" | "at">) {
  const kept = result.text.slice(0, LONGEST_RESULT).toWellFormed();
  const text = kept.length < result.text.length ? `${kept}\n[The rest was too long to keep.]` : kept;
  return journal.append({ type: "result", worker, ...result, text });
}

/** A tool's failure is news for the model. A model's failure, inside one of the agent's own tools, stops the loop. */
export function failureIn(error: unknown, kind?: string): Output {
  if (error instanceof ToolFailure) return { text: error.message, failed: true };
  if (isSortroomError(error) && kind === "read") return { text: error.problem.message, failed: true };
  throw error;
}

function outputIn({ toolCalls: [made], toolResults: [result], content }: Step, kind: string | undefined): Output {
  if (result) return { evidence: kind === "read", ...(result.output as Output) };
  const refusal = made?.invalid
    ? mistakeIn(made.error)
    : content.find((part) => part.type === "tool-approval-response")?.reason;
  if (refusal) return { text: refusal, failed: true, trusted: true };
  return failureIn(content.find((part) => part.type === "tool-error")?.error, kind);
}

/** The SDK's own messages repeat all the arguments, or all the tools. */
function mistakeIn(error: unknown): string {
  if (NoSuchToolError.isInstance(error)) return `There is no tool called ${error.toolName}. Use one of those on offer.`;
  if (error instanceof ToolFailure) return error.message;
  return error instanceof Error
    ? mistakeIn(error.cause)
    : "The arguments are not a JSON object. Send them again as valid JSON.";
}

/** The outcome of a call on which a person decided. */
function actionIn({ toolCalls: [made], toolResults: [result], content }: Step, call: Decided): Output {
  if (!call.approved) {
    const note = call.note ? ` They say: ${call.note}` : "";
    return { text: `A colleague denied this call, so it did not run.${note}`, trusted: true, action: "denied" };
  }
  const edited = call.edited ? `A colleague changed the arguments to ${JSON.stringify(call.input)}.\n` : "";
  const output = result?.output as Output | undefined;
  if (output) return { ...output, text: edited + output.text, evidence: true, action: "done" };
  const error = made?.invalid ? undefined : content.find((part) => part.type === "tool-error")?.error;
  // With no error the call did not run in this step, so one that has started was cut short by a crash.
  if (error ? error instanceof NoAnswer : call.started) {
    const problem = outcomeUnclear(callInWords(call));
    return { text: problem.message, trusted: true, action: "unclear", ending: { problem } };
  }
  const text = error ? failureIn(error).text : "Nothing was run: the tool was changed or removed meanwhile.";
  return { text: edited + text, failed: true, action: "failed" };
}
