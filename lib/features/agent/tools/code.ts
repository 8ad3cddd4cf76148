import { asSchema, tool } from "ai";
import { z } from "zod";
import { toolTimeout } from "../limits.ts";
import { failureIn, recordResult } from "../results.ts";
import { runInSandbox } from "../sandbox.ts";
import { argumentsOf, type Output, ToolFailure, traits, traitsOf } from "./tool.ts";

const MOST_CALLS = 20;

export const runScript = tool({
  description:
    "Runs the body of an async JavaScript function and gives you only what it returns. Use it to combine or filter results: `await tools.NAME({…})` calls a tool that needs no approval, and parses JSON results.",
  ...traits({ kind: "own", timed: true }),
  inputSchema: argumentsOf({ code: z.string().min(1).max(10_000) }),
  async execute({ code }, script): Promise<Output> {
    const { agent } = script.context;
    const timeout = toolTimeout(agent.settings.limits, agent.journal.events, script.toolCallId);
    const abortSignal = AbortSignal.timeout(timeout);
    let calls = 0;
    const text = await runInSandbox(code, timeout, async (name, given) => {
      const called = agent.tools[name];
      if (!called?.execute || traitsOf(called).kind !== "read")
        throw new ToolFailure(`A script cannot call ${name}: it does not exist, or must be called directly.`);
      if (++calls > MOST_CALLS) throw new ToolFailure(`A script may make ${MOST_CALLS} calls.`);
      const checked = await asSchema(called.inputSchema).validate?.(given);
      if (!checked?.success) throw new ToolFailure(`${name}: ${checked?.error.message}`);
      const toolCallId = `${script.toolCallId}.${calls}`;
      const output: Output = await called.execute(checked.value, { ...script, toolCallId, abortSignal }).then(
        (found: Output) => ({ evidence: true, ...found }),
        (error: unknown) => failureIn(error, "read"),
      );
      await recordResult(agent, { call: toolCallId, name, input: checked.value, ...output });
      if (output.failed) throw new ToolFailure(`${name}: ${output.text}`);
      return output.text;
    });
    return { text };
  },
});
