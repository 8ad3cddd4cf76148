import type { LanguageModelV4 } from "@ai-sdk/provider";
import type { Connection } from "./connection.ts";

const LARGEST_ANSWER = 8 * 1024 * 1024;

/** The AI SDK's model for a connection. Key and address are always passed, or the SDK would read `process.env`. */
export async function languageModel({ api, baseUrl, id, key }: Connection): Promise<LanguageModelV4> {
  transport ??= leanFetch();
  const options = { baseURL: baseUrl, apiKey: key ?? "none", fetch: await transport };
  if (api === "messages") return (await import("@ai-sdk/anthropic")).createAnthropic(options)(id);
  return (await import("@ai-sdk/openai")).createOpenAI(options)[api](id);
}

let transport: Promise<typeof fetch> | undefined;

/** Costs much less CPU than `fetch`, and follows no redirect, which could carry the key elsewhere. */
async function leanFetch(): Promise<typeof fetch> {
  const { Agent, request } = await import("undici");
  const dispatcher = new Agent({ maxResponseSize: LARGEST_ANSWER, headersTimeout: 0, bodyTimeout: 0 });
  return async (url, init) => {
    const { statusCode, headers, body } = await request(String(url), {
      dispatcher,
      method: "POST",
      headers: init?.headers as Record<string, string>,
      body: String(init?.body),
      signal: init?.signal,
    });
    const kept = ["retry-after", "retry-after-ms"].filter((name) => headers[name]);
    return new Response((await body.text()) || null, {
      status: statusCode,
      headers: kept.map((name): [string, string] => [name, String(headers[name])]),
    });
  };
}
