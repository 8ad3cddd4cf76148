import type { LanguageModelV4, SharedV4ProviderOptions } from "@ai-sdk/provider";
import type { Connection } from "./connection.ts";
import { leanFetch } from "./transport.ts";

/** The AI SDK's model for a connection. Key and address are always passed, or the SDK would read `process.env`. */
export async function providerModel({ provider, official, baseUrl, id, key }: Connection): Promise<LanguageModelV4> {
  const options = { baseURL: baseUrl, apiKey: key ?? "none", fetch: leanFetch };
  if (provider === "anthropic") return (await import("@ai-sdk/anthropic")).createAnthropic(options)(id);
  if (provider === "google") return (await import("@ai-sdk/google")).createGoogle(options)(id);
  if (provider === "mistral") return (await import("@ai-sdk/mistral")).createMistral(options)(id);
  if (provider === "azure") return (await import("@ai-sdk/azure")).createAzure(options)(id);
  if (provider === "deepseek") return (await import("@ai-sdk/deepseek")).createDeepSeek(options)(id);
  if (provider === "ollama") {
    // Only Ollama's own API can set the context.
    const baseURL = baseUrl.replace(/(\/v1|\/api)?$/, "/api");
    const headers = key ? { authorization: `Bearer ${key}` } : undefined;
    return (await import("ollama-ai-provider-v2")).createOllama({ baseURL, headers, fetch: neverTruncating })(id);
  }
  // Behind a gateway too, OpenAI's own models refuse settings that other servers expect.
  if (official || /^(gpt-\d|o\d)/.test(id))
    return (await import("@ai-sdk/openai")).createOpenAI(options)[official ? "responses" : "chat"](id);
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  return createOpenAICompatible({ ...options, name: "compatible", supportsStructuredOutputs: true })(id);
}

export function optionsFor(
  { provider, official }: Connection,
  context: number | undefined,
  answer: number,
): SharedV4ProviderOptions {
  if (provider === "ollama") return { ollama: { options: { num_ctx: context, num_predict: answer } } };
  // They would otherwise keep customers' mail as stored responses.
  return provider === "azure" || (provider === "openai" && official) ? { [provider]: { store: false } } : {};
}

/** Ollama lowers the context to what the model was trained for, and would then drop the mail without a word. */
const neverTruncating: typeof fetch = (url, init) =>
  leanFetch(url, {
    ...init,
    body: JSON.stringify({ ...JSON.parse(String(init?.body)), truncate: false, shift: false }),
  });
