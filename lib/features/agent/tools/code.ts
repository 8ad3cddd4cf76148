import { z } from "zod";
import { isObject } from "#platform/base/json.ts";
import { attempt, recordResult } from "../calls.ts";
import { runInSandbox } from "../sandbox.ts";
import { defineTool, ToolFailure } from "./tool.ts";

const MOST_CALLS = 20;

export const runScript = defineTool({
  name: "run_script",
  description:
    "Runs the body of an async JavaScript function and gives you only what it returns. Use it to combine or filter results: `await tools.NAME({…})` calls a tool that needs no approval, and parses JSON results.",
  kind: "own",
  timed: true,
  input: { code: z.string().min(1).max(10_000) },
  async run({ code }, script) {
    const { agent } = script;
    const deadline = Date.now() + script.timeout;
    let calls = 0;
    const text = await runInSandbox(code, script.timeout, async (name, input) => {
      const tool = agent.tools.find((candidate) => candidate.name === name && candidate.kind === "read");
      if (!tool) throw new ToolFailure(`A script cannot call ${name}: it does not exist, or must be called directly.`);
      if (++calls > MOST_CALLS) throw new ToolFailure(`A script may make ${MOST_CALLS} calls.`);
      const mistake = tool.check(input);
      if (mistake || !isObject(input)) throw new ToolFailure(`${name}: ${mistake}`);
      const call = { id: `${script.id}.${calls}`, name, input, agent, timeout: Math.max(1, deadline - Date.now()) };
      const output = await attempt(tool, call);
      await recordResult(call, output);
      if (output.failed) throw new ToolFailure(`${name}: ${output.text}`);
      return output.text;
    });
    return { text };
  },
});
