import { z } from "zod";
import { defineOperation } from "#core/operations/operation.ts";
import { addUsage } from "#engine/flow/run-state.ts";
import { conflict } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import { type Choice, connectionFor } from "#platform/models/connection.ts";
import { currentChoice, modelFor, storedConnection } from "#platform/models/models.ts";
import { probeAnswer, probeTools } from "#platform/models/probe.ts";
import { chosenModel } from "#platform/models/settings.ts";

const choice = z.object({
  name: z.string().trim().max(200),
  baseUrl: z.string().trim().max(2000).nullish(),
  /** Left out, the stored key is kept, but only for the address that it was entered for. */
  key: z
    .string()
    .trim()
    .regex(/^[!-~]*$/, "A key has no spaces or accents")
    .max(2000)
    .optional(),
});

export const getModel = defineOperation({
  summary: "Says which model is set, if any. Keys are never returned.",
  scope: "read",
  assistants: true,
  input: z.object({}),
  run: (_input, { store, actor }) => described(store, actor.scopes.includes("admin")),
});

export const setModel = defineOperation({
  title: "Model chosen",
  summary: "Chooses the model, or none.",
  scope: "admin",
  input: z.object({ model: choice.nullable() }),
  audit: ({ model }) => ({ model: model?.name ?? null }),
  async run({ model }, { store }) {
    if (store.config.env.SORTROOM_MODEL?.trim()) {
      throw conflict(
        "model-from-environment",
        "The model is set by SORTROOM_MODEL.",
        "Change or unset that variable, and restart.",
      );
    }
    await chosenModel.set(store, model && (await toStore(store, model)));
    return described(store, true);
  },
});

export const testModel = defineOperation({
  summary:
    "Tries a structured answer and a tool call on the given model, or the one that is set, and says what they took.",
  scope: "admin",
  input: z.object({ model: choice.optional() }),
  async run({ model: given }, { store }) {
    const chosen = given ? withKey(store, given) : await currentChoice(store);
    const model = await modelFor(store, chosen ?? { name: "" });
    const { usage: first, latency } = await probeAnswer(model);
    const usage = (await probeTools(model)).reduce((sum, { usage }) => addUsage(sum, usage), first);
    return { name: model.name, latency, usage };
  },
});

function withKey(store: Store, { key, ...given }: z.output<typeof choice>): Choice {
  return { ...given, key: key ? { value: key, baseUrl: connectionFor(given, store.config.env).baseUrl } : undefined };
}

async function toStore(store: Store, given: z.output<typeof choice>) {
  const { name, baseUrl } = connectionFor(withKey(store, given), store.config.env);
  const before = (await chosenModel.get(store))?.key;
  const kept = before?.baseUrl === baseUrl ? before : null;
  return {
    name,
    baseUrl: given.baseUrl ? baseUrl : null,
    key: given.key ? { sealed: store.vault.seal(given.key), baseUrl } : kept,
  };
}

async function described(store: Store, forAdministrator: boolean) {
  const chosen = await currentChoice(store);
  const connection = chosen && (await storedConnection(store, chosen));
  return {
    name: connection?.name ?? null,
    baseUrl: (forAdministrator && chosen?.baseUrl) || null,
    /** Where Ollama is looked for when no address is given. In a container that is not localhost. */
    ollamaUrl: forAdministrator ? connectionFor({ name: "ollama:any" }, store.config.env).baseUrl : null,
    hasKey: Boolean(connection?.key),
    fromEnvironment: Boolean(store.config.env.SORTROOM_MODEL?.trim()),
  };
}
