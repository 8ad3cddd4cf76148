import type { WorkerHooks } from "#core/operations/hooks.ts";
import { coreHooks } from "#core/worker-hooks.ts";
import * as features from "./feature-hooks.ts";

export const HOOKS: WorkerHooks[] = [coreHooks(Object.values(features)), ...Object.values(features)];
