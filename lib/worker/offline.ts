import type { Config } from "../base/config.ts";
import { offlineModel } from "../models/models.ts";
import type { Ports } from "../steps/ports.ts";
import { agentPort, modelPort } from "./model-port.ts";

/** The environment's model for a command that has no database. Make them once: they share a limit and a budget. */
export async function offlineModelPorts(env: Config["env"]): Promise<Ports> {
  const model = offlineModel(env);
  return model ? { model: modelPort(model), agent: agentPort(model) } : {};
}
