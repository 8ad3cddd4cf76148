import type { LanguageModelV4 } from "@ai-sdk/provider";
import type { Connection } from "./connection.ts";

/** The AI SDK's model for a connection. Key and address are always passed, or the SDK would read `process.env`. */
export async function languageModel({ api, baseUrl, id, key }: Connection): Promise<LanguageModelV4> {
  const options = { baseURL: baseUrl, apiKey: key ?? "none", fetch: (await import("./transport.ts")).leanFetch };
  if (api === "messages") return (await import("@ai-sdk/anthropic")).createAnthropic(options)(id);
  return (await import("@ai-sdk/openai")).createOpenAI(options)[api](id);
}
