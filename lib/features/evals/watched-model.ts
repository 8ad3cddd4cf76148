import { setTimeout as sleep } from "node:timers/promises";
import type { LanguageModelV4GenerateResult as Answer } from "@ai-sdk/provider";
import { addUsage, NO_USAGE } from "#engine/flow/run-state.ts";
import { isSortroomError, type Problem } from "#platform/base/errors.ts";
import { backOff, MINUTE, SECOND } from "#platform/base/time.ts";
import { type Model, withMiddleware } from "#platform/models/model.ts";
import { type Receipt, receiptOf, type Usage } from "#platform/models/receipt.ts";

export interface ModelLog {
  usage: Usage;
  latency: number;
  /** `input` is as the model wrote it, and may not be JSON. */
  toolCalls: { name: string; input: string }[];
  /** Set while the latest call is one that failed. */
  failure?: Problem | undefined;
}

const RETRIES = 2;

/** A model that notes what one case asks of it. A dry run cannot wait in a job, so it waits out a busy server here. */
export function watchModel(model: Model | undefined): { model: Model | undefined; log: ModelLog } {
  const log: ModelLog = { usage: NO_USAGE, latency: 0, toolCalls: [] };
  const note = (receipt: Receipt | undefined) => {
    log.usage = addUsage(log.usage, receipt?.usage);
    log.latency += receipt?.latency ?? 0;
  };

  async function watch(call: () => PromiseLike<Answer>, attempt = 0): Promise<Answer> {
    try {
      const answer = await call();
      note(receiptOf(answer));
      log.failure = undefined;
      for (const part of answer.content)
        if (part.type === "tool-call") log.toolCalls.push({ name: part.toolName, input: part.input });
      return answer;
    } catch (error) {
      if (!isSortroomError(error)) throw error;
      const told = Number(error.problem.values?.retryAt) - Date.now();
      const wait = Number.isNaN(told) ? backOff(attempt, SECOND, MINUTE) : Math.max(0, told) + 10;
      if (error.problem.code === "model-busy" && attempt < RETRIES && wait <= MINUTE)
        return sleep(wait).then(() => watch(call, attempt + 1));
      note(receiptOf(error));
      log.failure = error.problem;
      throw error;
    }
  }

  if (!model) return { model, log };
  const watched = withMiddleware(model, { wrapGenerate: ({ doGenerate }) => watch(doGenerate) }, "eval");
  // Nonsense shows only once the answer is read, which is after the middleware.
  const structured: Model["structured"] = (request) =>
    watched.structured(request).catch((error) => {
      if (isSortroomError(error)) log.failure = error.problem;
      throw error;
    });
  return { log, model: { ...watched, structured } };
}
