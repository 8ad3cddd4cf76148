import { setTimeout as sleep } from "node:timers/promises";
import { addUsage, NO_USAGE } from "#engine/flow/run-state.ts";
import { isSortroomError, type Problem } from "#platform/base/errors.ts";
import { backOff, MINUTE, SECOND } from "#platform/base/time.ts";
import type { Model, Turn } from "#platform/models/model.ts";
import type { Usage } from "#platform/models/receipt.ts";
import { type Receipt, receiptOf } from "#platform/models/receipt.ts";

export interface ModelLog {
  usage: Usage;
  latency: number;
  toolCalls: Turn["calls"];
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

  async function watch<Answer extends Receipt>(call: () => Promise<Answer>, attempt = 0): Promise<Answer> {
    try {
      const answer = await call();
      note(answer);
      log.failure = undefined;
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

  return {
    log,
    model: model && {
      ...model,
      structured: (request) => watch(() => model.structured({ ...request, purpose: "eval" })),
      async toolStep(request) {
        const turn = await watch(() => model.toolStep({ ...request, purpose: "eval" }));
        log.toolCalls.push(...turn.calls);
        return turn;
      },
    },
  };
}
