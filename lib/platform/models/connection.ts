import type { Config } from "#platform/base/config.ts";
import { invalid } from "#platform/base/errors.ts";

/** Each reads `NAME_API_KEY` and `NAME_BASE_URL`. `openai` with a base URL is any compatible server. */
const DEFAULT_URLS = {
  openai: "https://api.openai.com/v1",
  anthropic: "https://api.anthropic.com/v1",
  google: "https://generativelanguage.googleapis.com/v1beta",
  mistral: "https://api.mistral.ai/v1",
  deepseek: "https://api.deepseek.com/v1",
  // Each customer has an address of their own.
  azure: undefined,
  ollama: "http://localhost:11434/v1",
};

type Provider = keyof typeof DEFAULT_URLS;

export interface Connection {
  /** `provider:model`. */
  name: string;
  provider: Provider;
  id: string;
  baseUrl: string;
  key: string | undefined;
  /** The vendor's own service, which always needs a key. */
  official: boolean;
  /** Ollama, or a server on this machine. */
  local: boolean;
}

export interface Choice {
  name: string;
  baseUrl?: string | null | undefined;
  /** A key belongs to the address that it was given for. */
  key?: { value: string; baseUrl: string } | undefined;
}

export function connectionFor(choice: Choice, env: Config["env"]): Connection {
  const { provider: named, id } = parseName(choice.name);
  const variable = (suffix: string) => env[`${named.toUpperCase()}_${suffix}`]?.trim() || undefined;
  const usualUrl = variable("BASE_URL") ?? DEFAULT_URLS[named];
  const environmentUrl = usualUrl && cleanUrl(usualUrl, named);
  const baseUrl = choice.baseUrl ? cleanUrl(choice.baseUrl, named) : environmentUrl;
  if (!baseUrl) {
    throw invalid(
      "model-needs-url",
      "Azure needs the address of your resource.",
      "Enter it like https://NAME.openai.azure.com, or set AZURE_BASE_URL.",
      { field: "baseUrl" },
    );
  }
  const key =
    (baseUrl === environmentUrl ? variable("API_KEY") : undefined) ??
    (choice.key?.baseUrl === baseUrl ? choice.key.value : undefined);
  // Called as a compatible server, Ollama would drop what exceeds its context.
  const provider = named === "openai" && new URL(baseUrl).port === "11434" ? "ollama" : named;
  const official = provider !== "ollama" && baseUrl === DEFAULT_URLS[provider];
  const onThisMachine = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(baseUrl).hostname);
  return {
    name: `${named}:${id}`,
    provider,
    id,
    baseUrl,
    key,
    official,
    local: onThisMachine || (provider === "ollama" && !key),
  };
}

function parseName(name: string): { provider: Provider; id: string } {
  const [, prefix = "", id] = /^([^:]*):\s*(\S+)$/.exec(name.trim()) ?? [];
  const provider = prefix.trim().toLowerCase();
  if (id && isProvider(provider)) return { provider, id };
  const providers = Object.keys(DEFAULT_URLS).join(", ");
  throw invalid(
    "bad-model-name",
    `"${name}" does not name a model.`,
    `Write provider:model, such as openai:gpt-4.1-mini. The providers are ${providers}.`,
    { values: { name, providers }, field: "name" },
  );
}

function isProvider(name: string): name is Provider {
  return Object.hasOwn(DEFAULT_URLS, name);
}

/** People paste the full endpoint as often as the base, and Ollama's address without its `/v1`. */
function cleanUrl(text: string, provider: Provider): string {
  const url = URL.parse(text.trim());
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw invalid(
      "bad-model-url",
      "The model server's address is not a plain web address.",
      "Write it like http://localhost:11434/v1, with no password or query in it.",
      { field: "baseUrl" },
    );
  }
  const path = url.pathname.replace(/\/+$/, "").replace(/\/(chat\/completions|messages|responses)$/, "");
  const usualPath = provider === "azure" ? "/openai/v1" : new URL(DEFAULT_URLS[provider]).pathname;
  const isKnown = provider !== "openai" || url.port === "11434" || url.hostname === "api.openai.com";
  return url.origin + (path || (isKnown ? usualPath : ""));
}
