import pLimit from "p-limit";
import type { Config } from "#platform/base/config.ts";
import { perWorker, type Store } from "#platform/db/store.ts";
import { type Choice, type Connection, connectionFor } from "./connection.ts";
import { memoryLedger, storedLedger } from "./ledger.ts";
import { type Meter, termsOf } from "./metered-call.ts";
import type { Model } from "./model.ts";
import { chosenModel, limitsFor, modelLimits } from "./settings.ts";

/** The installation's model, or undefined when none is set. Cached until its settings change. */
export function modelOf(store: Store): Promise<Model | undefined> {
  const state = stateOf(store);
  state.model ??= loadModel(store).catch((error) => {
    state.model = undefined;
    throw error;
  });
  return state.model;
}

/** Has every process try the model at once, in place of waiting out its last failures. */
export function forgetOutage(store: Store): Promise<void> {
  return store.publish("model-outage");
}

/** How many calls this process may have in flight. */
export function modelConcurrency(store: Store): number {
  return stateOf(store).limiter.concurrency;
}

/** Any other model, as for an evaluation or a test call. It shares the installation's caps and record. */
export async function modelFor(store: Store, choice: Choice): Promise<Model> {
  const connection = await storedConnection(store, choice);
  const limits = limitsFor(connection, store.config.env, await modelLimits.get(store));
  const shared = stateOf(store).limiter;
  const limiter = shared.concurrency === limits.concurrency ? shared : pLimit(limits.concurrency);
  return createModel({ connection, limits, ledger: storedLedger(store), limiter });
}

/** The environment's model, for commands that have no database. */
export function offlineModel(env: Config["env"]): Model | undefined {
  const name = env.SORTROOM_MODEL?.trim();
  if (!name) return undefined;
  const connection = connectionFor({ name }, env);
  const limits = limitsFor(connection, env);
  return createModel({ connection, limits, ledger: memoryLedger(), limiter: pLimit(limits.concurrency) });
}

export function createModel(meter: Meter): Model {
  let loaded: Promise<Pick<Model, "languageModel" | "structured">> | undefined;
  function load() {
    loaded ??= import("./sdk-model.ts").then(({ sdkModel }) => sdkModel(meter));
    return loaded;
  }
  return {
    name: meter.connection.name,
    contextSize: meter.limits.context,
    languageModel: async (options) => (await load()).languageModel(options),
    structured: async (request) => (await load()).structured(request),
    warmUp: load,
    caps: async () => (await termsOf(meter)).caps,
  };
}

export async function hasModel(store: Store): Promise<boolean> {
  return (await currentChoice(store)) !== undefined;
}

export async function currentChoice(store: Store): Promise<Choice | undefined> {
  const name = store.config.env.SORTROOM_MODEL?.trim();
  if (name) return { name };
  const stored = await chosenModel.get(store);
  return stored ? { name: stored.name, baseUrl: stored.baseUrl } : undefined;
}

/** Adds the stored key to a choice that brings none. `connectionFor` drops it unless the address is the same. */
export async function storedConnection(store: Store, choice: Choice): Promise<Connection> {
  const stored = (await chosenModel.get(store))?.key;
  const value = stored && store.vault.open(stored.sealed);
  const key = choice.key ?? (stored && value ? { value, baseUrl: stored.baseUrl } : undefined);
  return connectionFor({ ...choice, key }, store.config.env);
}

async function loadModel(store: Store): Promise<Model | undefined> {
  const choice = await currentChoice(store);
  const { env } = store.config;
  const connection = choice && connectionFor(choice, env);
  stateOf(store).limiter.concurrency = limitsFor(connection, env, await modelLimits.get(store)).concurrency;
  return choice && modelFor(store, choice);
}

const stateOf = perWorker((store) => {
  const state = {
    limiter: pLimit(limitsFor({}, store.config.env).concurrency),
    model: undefined as Promise<Model | undefined> | undefined,
  };
  store.subscribe("settings", (key = "model") => {
    if (key.startsWith("model")) state.model = undefined;
  });
  store.subscribe("model-outage", () => {
    state.model = undefined;
  });
  return state;
});
