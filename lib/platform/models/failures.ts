import { APICallError } from "@ai-sdk/provider";
import { z } from "zod";
import { invalid, messageOf, overLimit, type SortroomError, unavailable } from "#platform/base/errors.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import { SECOND } from "#platform/base/time.ts";
import { retryTime } from "#platform/net/retry-after.ts";
import type { Connection } from "./connection.ts";

/** Only some vendors answer 402. The others say it in words, under the status of a bad request or a rate limit. */
const NO_CREDIT = /insufficient_quota|credit balance|credits are depleted|API usage limits|spend(ing)? (cap|limit)/i;
const TOO_LONG = /context (length|size|window)|prompt is too long|exceeds the maximum number of tokens/i;

/** Says what a failed call means. Only the kind `unavailable` is worth trying again. */
export function failureOf(error: unknown, connection: Connection): SortroomError {
  const host = new URL(connection.baseUrl).host;
  const redact = (text: string) => clip(oneLine(connection.key ? text.replaceAll(connection.key, "…") : text), 300);
  if (error instanceof Error && error.name === "AI_UnsupportedFunctionalityError")
    return refused(connection, redact(error.message));
  if (codeOf(error) === "UND_ERR_RES_EXCEEDED_MAX_SIZE" || (isSdkError(error) && !APICallError.isInstance(error)))
    return nonsense();
  if (!APICallError.isInstance(error) || error.statusCode === undefined)
    return down(host, codeOf(error) ?? redact(messageOf(error)));

  const reported = reportedError(error.responseBody);
  // Some gateways answer 200 and put the real status in the body.
  const status = error.statusCode < 300 && typeof reported?.code === "number" ? reported.code : error.statusCode;
  const details = redact(reported?.message ?? `HTTP ${status}`);
  if (status === 401 || (status === 400 && /API key (not valid|expired)/.test(details))) return badKey(host);
  if (status === 402 || (status < 500 && NO_CREDIT.test(`${reported?.code} ${details}`))) {
    return overLimit("model-no-credit", `The account at ${host} has no credit left.`, "Top it up with the provider.", {
      values: { host },
    });
  }
  if (status === 403) {
    return invalid(
      "model-forbidden",
      `${host} does not allow this call to ${connection.id}: ${details}`,
      "Check with the provider that this key, from this country and network, may use the model.",
      { values: { host, model: connection.id, details } },
    );
  }
  if (status !== 429 && TOO_LONG.test(details)) return contextFull();
  const retryAt = retryTime(error.responseHeaders);
  if (status === 429) {
    return unavailable(
      "model-busy",
      `${host} is getting more calls than it allows.`,
      "Sortroom will try again. If this keeps happening, allow fewer calls at once.",
      { values: { host, ...retryAt } },
    );
  }
  if (status === 408 || status === 409 || status >= 500) return down(host, details, retryAt);
  return status < 300 && !reported ? nonsense() : refused(connection, details);
}

/** True when the server surely did no work that it could bill. */
export function costNothing(error: unknown): boolean {
  if (APICallError.isInstance(error) && error.statusCode !== undefined) return error.statusCode >= 300;
  return /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|CONNECT_TIMEOUT|CERT/.test(codeOf(error) ?? "");
}

export function badKey(host: string) {
  return invalid(
    "model-bad-key",
    `The API key for ${host} is missing or was refused.`,
    "Enter a valid key in Settings, under Model.",
    { field: "key", values: { host } },
  );
}

export function timedOut(milliseconds: number): SortroomError {
  const seconds = Math.ceil(milliseconds / SECOND);
  return unavailable(
    "model-timeout",
    `The model did not answer within ${seconds} s.`,
    "Sortroom will try again. A slow local model may need fewer calls at once, or a longer time-out.",
    { values: { seconds } },
  );
}

export function nonsense() {
  return invalid(
    "model-nonsense",
    "The model's answer was not in the form that was asked for.",
    "Settle this mail yourself. If this keeps happening, choose a stronger model.",
  );
}

export function cutOff(tokens: number) {
  return invalid(
    "model-cut-off",
    `The model's answer was cut off at its limit of ${tokens} tokens, thinking included.`,
    "Settle this mail yourself. If this keeps happening, choose a model that thinks less, or ask for shorter text.",
    { values: { tokens } },
  );
}

export function contextFull() {
  return invalid(
    "model-context-full",
    "The mail and the instructions do not fit into the model's context.",
    "Settle this mail yourself. If this keeps happening, raise SORTROOM_MODEL_CONTEXT or choose a model with a larger context.",
  );
}

function down(host: string, details: string, retryAt?: { retryAt: number }) {
  return unavailable(
    "model-down",
    `The model server at ${host} is not answering (${details}).`,
    "Check its address and that it is running. Waiting mail is tried again by itself.",
    { values: { host, details, ...retryAt } },
  );
}

function refused({ id }: Connection, details: string) {
  return invalid(
    "model-refused",
    `The server refused the call to ${id}: ${details}`,
    "Check the model's name and the server's address, which usually ends in /v1.",
    { values: { model: id, details } },
  );
}

const report = z.object({
  message: z.unknown().transform((message) => (typeof message === "string" ? message : JSON.stringify(message))),
  code: z.unknown().optional(),
});

/** Most vendors put it under `error`, Ollama as bare text, and Mistral at the top. */
const errorBody = z.union([
  z.object({ error: report.partial() }).transform(({ error }) => error),
  z.object({ error: z.string() }).transform(({ error }) => ({ message: error, code: undefined })),
  report.refine(({ message }) => message !== undefined),
]);

function reportedError(body = "") {
  try {
    // Gemini wraps it in an array.
    return errorBody.parse([JSON.parse(body)].flat()[0]);
  } catch {
    return undefined;
  }
}

function isSdkError(error: unknown): boolean {
  return error instanceof Error && error.name.startsWith("AI_");
}

function codeOf(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  return "code" in error && typeof error.code === "string" ? error.code : codeOf(error.cause);
}
