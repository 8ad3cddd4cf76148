import { z } from "zod";
import { badVariable, type Config, wholeNumberFrom } from "#platform/base/config.ts";
import { SECOND } from "#platform/base/time.ts";
import { defineSetting } from "#platform/db/settings.ts";
import type { Connection } from "./connection.ts";
import type { Price } from "./prices.ts";

const dollars = z.number().min(0).max(1e6);
export const priceSchema = z.object({ input: dollars, output: dollars });
/** Null is no cap. */
export const capsSchema = z.object({ daily: dollars.nullable(), monthly: dollars.nullable() });
export type Caps = z.output<typeof capsSchema>;

export const chosenModel = defineSetting(
  "model",
  z
    .object({
      name: z.string(),
      baseUrl: z.string().nullable(),
      key: z.object({ sealed: z.string(), baseUrl: z.string() }).nullable(),
    })
    .nullable()
    .default(null),
);

const storedLimits = z.object({
  /** Null until an administrator sets them. */
  caps: capsSchema.nullable().default(null),
  /** By `provider:model`, so that a price does not outlive its model. */
  prices: z.record(z.string(), priceSchema).default({}),
  concurrency: z.number().int().min(1).optional(),
});

export const modelLimits = defineSetting("model-limits", storedLimits.prefault({}));

export interface Limits {
  /** A missing cap was never set, and the default applies. */
  caps: Partial<Caps>;
  price: Price | null;
  concurrency: number;
  timeout: number;
  /** Tokens of prompt and answer together. Unknown for a server that refuses what does not fit. */
  context: number | undefined;
}

export const DEFAULT_CAPS = { daily: 10, monthly: 100 };

/** The stored limits for one model, with the environment's on top. */
export function limitsFor(
  { name = "", provider }: Partial<Connection> = {},
  env: Config["env"],
  stored = storedLimits.parse({}),
): Limits {
  const [daily] = dollarsFrom(env, "SORTROOM_DAILY_BUDGET", "10") ?? [stored.caps?.daily];
  const [monthly] = dollarsFrom(env, "SORTROOM_MONTHLY_BUDGET", "100") ?? [stored.caps?.monthly];
  const [input, output] = dollarsFrom(env, "SORTROOM_MODEL_PRICE", "0.4/1.6") ?? [];
  // Ollama answers one call at a time, and its own context of 4,096 tokens is too small for the agent.
  const usual = provider === "ollama" ? { concurrency: 1, context: 16_384 } : { concurrency: 8 };
  return {
    caps: { daily, monthly },
    price: input !== undefined && output !== undefined ? { input, output } : (stored.prices[name] ?? null),
    concurrency: wholeNumberFrom(env, "SORTROOM_MODEL_CONCURRENCY", 1) ?? stored.concurrency ?? usual.concurrency,
    timeout: (wholeNumberFrom(env, "SORTROOM_MODEL_TIMEOUT", 1) ?? 120) * SECOND,
    context: wholeNumberFrom(env, "SORTROOM_MODEL_CONTEXT", 1024) ?? usual.context,
  };
}

function dollarsFrom(env: Config["env"], name: string, example: string): number[] | undefined {
  const value = env[name]?.trim();
  if (!value) return undefined;
  const amounts = value.split("/").map((part) => part.trim());
  if (amounts.length === example.split("/").length && amounts.every((amount) => /^\d+(\.\d+)?$/.test(amount)))
    return amounts.map(Number);
  throw badVariable(`${name} is "${value}".`, `Write US dollars like ${example}, or leave it unset.`);
}
