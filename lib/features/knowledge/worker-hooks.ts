import type { WorkerHooks } from "#core/operations/hooks.ts";
import { SECOND } from "#platform/base/time.ts";
import { encodePassages } from "./meaning.ts";

export const knowledgeHooks: WorkerHooks = {
  recurring: [{ name: "knowledge-vectors", every: SECOND, run: encodePassages }],
};
