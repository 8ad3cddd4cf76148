import type { WorkerHooks } from "#core/operations/hooks.ts";
import { MINUTE } from "#platform/base/time.ts";
import { bringBackDue } from "./bring-back.ts";

export const promisesHooks: WorkerHooks = {
  recurring: [{ name: "promises", every: MINUTE, run: (store) => bringBackDue(store) }],
};
