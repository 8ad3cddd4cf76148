import type { Ports } from "#engine/steps/ports.ts";
import { agentPort, modelPort } from "#features/models/port.ts";
import type { Config } from "#platform/base/config.ts";
import { offlineModel } from "#platform/models/models.ts";

/** The environment's model for a command that has no database. Make them once: they share a limit and a budget. */
export async function offlineModelPorts(env: Config["env"]): Promise<Ports> {
  const model = offlineModel(env);
  return model ? { model: modelPort(model), agent: agentPort(model) } : {};
}
