import type { LanguageModelV4, LanguageModelV4CallOptions, LanguageModelV4GenerateResult } from "@ai-sdk/provider";
import type { LimitFunction } from "p-limit";
import { isSortroomError } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import type { Connection } from "./connection.ts";
import { badKey, costNothing, failureOf, timedOut } from "./failures.ts";
import type { Ledger } from "./ledger.ts";
import { sharedBackOff } from "./outage.ts";
import { flatTariff, STAND_IN_PRICE, type Tariff, tariffFor } from "./prices.ts";
import { languageModel } from "./providers.ts";
import type { Receipt } from "./receipt.ts";
import type { ModelCall } from "./schema.ts";
import { type Caps, DEFAULT_CAPS, type Limits } from "./settings.ts";

/** What a call is recorded under. */
export interface CallLabel {
  /** Such as `classify`, `extract`, `write`, `agent` or `critic`. */
  purpose: string;
  mailboxId?: string | undefined;
  runId?: string | null | undefined;
  step?: string | undefined;
}

export interface CallOptions extends CallLabel {
  /** Thinking counts too, so leave room. */
  maxOutputTokens?: number;
  /** Shortens the model's time-out, in milliseconds. */
  timeout?: number;
  /** Sees the most that the call can cost, and may throw to stop it. */
  permit?(dollars: number): void;
}

export interface Meter {
  connection: Connection;
  limits: Limits;
  ledger: Ledger;
  limiter: LimitFunction;
}

/** Providers add instructions of their own for tools and schemas. */
const HIDDEN_PROMPT_TOKENS = 600;
const DEFAULT_OUTPUT_TOKENS = 2000;

/** The caps in force, and how calls count against them. */
export async function termsOf({ connection, limits }: Pick<Meter, "connection" | "limits">) {
  const tariff = await tariffFor(connection, limits.price);
  // The default caps guard against a surprise bill, which a local model does not send.
  const presumedFree = !tariff && connection.local;
  const defaults = presumedFree ? { daily: null, monthly: null } : DEFAULT_CAPS;
  const { daily = defaults.daily, monthly = defaults.monthly } = limits.caps;
  const caps: Caps = { daily, monthly };
  const uncounted = presumedFree && daily === null && monthly === null;
  const charge: Tariff = tariff ?? (uncounted ? () => 0 : flatTariff(STAND_IN_PRICE));
  return { tariff, caps, charge };
}

/** The one place where a model is called: in turn, within the budget, against the clock, and on record. */
export function meteredCalls(meter: Meter) {
  const { connection, limits, ledger, limiter } = meter;
  let loaded: Promise<[LanguageModelV4, Awaited<ReturnType<typeof termsOf>>]> | undefined;
  const unlessFailing = sharedBackOff();
  const inTurn: typeof unlessFailing = (attempt) => limiter(() => unlessFailing(attempt));

  function load() {
    loaded ??= Promise.all([languageModel(connection), termsOf(meter)]);
    return loaded;
  }

  async function generate(model: LanguageModelV4, request: LanguageModelV4CallOptions, timeout: number) {
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), timeout);
    try {
      return { answer: await model.doGenerate({ ...request, abortSignal: abort.signal }) };
    } catch (error) {
      const failure = abort.signal.aborted ? timedOut(timeout) : failureOf(error, connection);
      return { failure, free: costNothing(error) };
    } finally {
      clearTimeout(timer);
    }
  }

  /** `read` may throw a `SortroomError`, which then carries the receipt: see `receiptOf`. */
  async function call<Value>(
    request: LanguageModelV4CallOptions,
    options: CallOptions,
    read: (answer: LanguageModelV4GenerateResult) => Value,
  ): Promise<Value & Receipt> {
    if (connection.official && !connection.key) throw badKey(new URL(connection.baseUrl).host);
    const [model, { tariff, caps, charge }] = await load();
    const { maxOutputTokens = DEFAULT_OUTPUT_TOKENS, purpose, mailboxId = null, runId = null, step = null } = options;
    // No token is shorter than a byte.
    const input = Buffer.byteLength(JSON.stringify(request)) + HIDDEN_PROMPT_TOKENS;
    const most = charge({ input, output: maxOutputTokens });
    options.permit?.(most);

    const { opened, close, answer, failure, free, latency } = await inTurn(async () => {
      const label = { id: newId(), at: Date.now(), model: connection.name, purpose, mailboxId, runId, step };
      const opened: ModelCall = { ...label, ...NOT_YET_KNOWN, status: "pending", charged: most };
      const close = await ledger.open(opened, caps, limits.timeout);
      const start = performance.now();
      const timeout = Math.min(limits.timeout, options.timeout ?? Infinity);
      const outcome = await generate(model, { ...request, ...providerDefaults(connection), maxOutputTokens }, timeout);
      return { opened, close, ...outcome, latency: Math.round(performance.now() - start) };
    });

    const tokens = free ? { input: 0, output: 0 } : answer && tokensOf(answer);
    const cost = free || (tariff && most === 0) ? 0 : tokens && tariff ? tariff(tokens) : null;
    const charged = tokens ? charge(tokens) : most;
    const usage = { calls: 1, inputTokens: tokens?.input ?? 0, outputTokens: tokens?.output ?? 0, cost };
    const counted = { inputTokens: tokens?.input ?? null, outputTokens: tokens?.output ?? null, cost, charged };
    let status = "ok";
    try {
      if (!answer) throw failure;
      return { ...read(answer), usage, charged, latency };
    } catch (error) {
      status = isSortroomError(error) ? error.problem.code : "failed";
      if (isSortroomError(error)) Object.assign(error, { receipt: { usage, charged, latency } });
      throw error;
    } finally {
      await close({ ...opened, ...counted, status, latency });
    }
  }

  return { call, load };
}

const NOT_YET_KNOWN = { inputTokens: null, outputTokens: null, cost: null, latency: null };

/** Some servers report zeros in place of leaving the usage out. */
function tokensOf({ usage: { inputTokens, outputTokens } }: LanguageModelV4GenerateResult) {
  if (!inputTokens.total || outputTokens.total === undefined) return undefined;
  const { cacheRead, cacheWrite } = inputTokens;
  return { input: inputTokens.total, output: outputTokens.total, cacheRead, cacheWrite };
}

function providerDefaults({ api, provider }: Connection): Partial<LanguageModelV4CallOptions> {
  // OpenAI would otherwise keep customers' mail as stored responses.
  if (api === "responses") return { providerOptions: { openai: { store: false } } };
  // Ollama's default is tuned for chat. Many hosted models refuse the setting.
  return provider === "ollama" ? { temperature: 0 } : {};
}
