import type { LanguageModelV4, LanguageModelV4CallOptions, LanguageModelV4GenerateResult } from "@ai-sdk/provider";
import type { LanguageModelMiddleware } from "ai";
import type { LimitFunction } from "p-limit";
import { newId } from "#platform/base/id.ts";
import type { Connection } from "./connection.ts";
import { badKey, costNothing, cutOff, failureOf, timedOut } from "./failures.ts";
import type { Ledger } from "./ledger.ts";
import { sharedBackOff } from "./outage.ts";
import { flatTariff, STAND_IN_PRICE, type Tariff, tariffFor } from "./prices.ts";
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
  /** Shortens the model's time-out, in milliseconds. */
  timeout?: number;
  /** Sees the most that the call can cost, and may throw to stop it. */
  permit?(dollars: number): void;
  /** Goes around Sortroom's own. */
  middleware?: LanguageModelMiddleware[];
}

export interface Meter {
  connection: Connection;
  limits: Limits;
  ledger: Ledger;
  limiter: LimitFunction;
}

/** Providers add instructions of their own for tools and schemas. */
const HIDDEN_PROMPT_TOKENS = 600;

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

/** Middleware that makes each call in turn, within the budget, against the clock, and on record. */
export async function metering(meter: Meter): Promise<(options: CallOptions) => LanguageModelMiddleware> {
  const { connection, limits, ledger, limiter } = meter;
  const { tariff, caps, charge } = await termsOf(meter);
  const unlessFailing = sharedBackOff();
  const inTurn: typeof unlessFailing = (attempt) => limiter(() => unlessFailing(attempt));

  async function generate(model: LanguageModelV4, params: LanguageModelV4CallOptions, timeout: number) {
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), timeout);
    try {
      const answer = await model.doGenerate({ ...params, abortSignal: abort.signal });
      if (answer.finishReason.unified === "length") return { answer, failure: cutOff(params.maxOutputTokens ?? 0) };
      return { answer };
    } catch (error) {
      const failure = abort.signal.aborted ? timedOut(timeout) : failureOf(error, connection);
      return { failure, free: costNothing(error) };
    } finally {
      clearTimeout(timer);
    }
  }

  return ({ purpose, mailboxId = null, runId = null, step = null, permit, timeout = Infinity }) => ({
    async wrapGenerate({ model, params }) {
      if (connection.official && !connection.key) throw badKey(new URL(connection.baseUrl).host);
      // No token is shorter than a byte.
      const input = Buffer.byteLength(JSON.stringify([params.prompt, params.tools, params.responseFormat]));
      const most = charge({ input: input + HIDDEN_PROMPT_TOKENS, output: params.maxOutputTokens ?? 0 });
      permit?.(most);

      const { opened, close, answer, failure, free, latency } = await inTurn(async () => {
        const label = { id: newId(), at: Date.now(), model: connection.name, purpose, mailboxId, runId, step };
        const opened: ModelCall = { ...label, ...NOT_YET_KNOWN, status: "pending", charged: most };
        const close = await ledger.open(opened, caps, limits.timeout);
        const start = performance.now();
        const outcome = await generate(model, params, Math.min(limits.timeout, timeout));
        return { opened, close, ...outcome, latency: Math.round(performance.now() - start) };
      });

      const tokens = free ? { input: 0, output: 0 } : answer && tokensOf(answer);
      const cost = free || (tariff && most === 0) ? 0 : tokens && tariff ? tariff(tokens) : null;
      const charged = tokens ? charge(tokens) : most;
      const counted = { inputTokens: tokens?.input ?? null, outputTokens: tokens?.output ?? null, cost, charged };
      await close({ ...opened, ...counted, status: failure?.problem.code ?? "ok", latency });

      const usage = { calls: 1, inputTokens: tokens?.input ?? 0, outputTokens: tokens?.output ?? 0, cost };
      const providerMetadata = {
        ...answer?.providerMetadata,
        sortroom: { callId: opened.id, usage, charged, latency },
      };
      if (failure) throw Object.assign(failure, { providerMetadata });
      return { ...answer, providerMetadata };
    },
  });
}

const NOT_YET_KNOWN = { inputTokens: null, outputTokens: null, cost: null, latency: null };

/** Some servers report zeros in place of leaving the usage out. */
function tokensOf({ usage: { inputTokens, outputTokens } }: LanguageModelV4GenerateResult) {
  if (!inputTokens.total || outputTokens.total === undefined) return undefined;
  const { cacheRead, cacheWrite } = inputTokens;
  return { input: inputTokens.total, output: outputTokens.total, cacheRead, cacheWrite };
}
