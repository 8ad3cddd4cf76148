import { z } from "zod";
import { invalid, isSortroomError } from "#platform/base/errors.ts";
import { CALL_SETTINGS, type Model } from "./model.ts";
import { type Receipt, receiptOf } from "./receipt.ts";

const greeting = z.object({ answer: z.enum(["hello"]) });
const MODELS_OWN_FAILURES = ["model-refused", "model-nonsense", "model-cut-off"];

/** One structured answer, as sorting needs, with no mail in it. */
export function probeAnswer(model: Model, timeout?: number): Promise<Receipt> {
  const instructions = 'Set "answer" to "hello".';
  return model.structured({ purpose: "test", timeout, instructions, prompt: "Hello", schema: greeting });
}

/** A tool call and then a turn that uses its result, as the agent needs. */
export async function probeTools(model: Model, timeout?: number): Promise<Receipt[]> {
  const { generateText, isStepCount, tool } = await import("ai");
  const { steps, text } = await generateText({
    ...CALL_SETTINGS,
    model: await model.languageModel({ purpose: "test", timeout }),
    instructions: "Look the order up with the tool. Then answer in one short English sentence.",
    prompt: "On which day will order 1042 arrive?",
    tools: {
      look_up_order: tool({
        description: "Says when an order will arrive.",
        inputSchema: z.object({ number: z.coerce.string() }),
        execute: () => "It will arrive on Thursday.",
      }),
    },
    stopWhen: isStepCount(2),
  }).catch((error) => {
    throw isSortroomError(error) && MODELS_OWN_FAILURES.includes(error.problem.code)
      ? noTools(model, ` ${error.problem.values?.details ?? ""}`)
      : error;
  });
  if (!steps[0]?.toolResults.length || !/thursday/i.test(text)) throw noTools(model);
  return steps.flatMap((step) => receiptOf(step) ?? []);
}

function noTools({ name }: Model, details = "") {
  return invalid(
    "model-no-tools",
    `${name} answers, but did not call a tool and use its result.${details}`.trim(),
    "It can sort and write. For the agent, choose a model that can call tools.",
    { values: { name, details } },
  );
}
