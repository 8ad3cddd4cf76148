import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { ANSWER_FORMATS, readRequest } from "./model-formats.ts";
import { breachIn, refusal } from "./model-rules.ts";

/** A request, read the same way whichever API it came through. */
export interface ModelRequest {
  path: string;
  /** Whose server it was meant for: see `envFor`. */
  vendor: string;
  key: string | undefined;
  model: string;
  system: string;
  /** The last user message. */
  user: string;
  /** All the text that the model is shown, without tool definitions. */
  text: string;
  /** The names of the tools on offer. */
  tools: string[];
  /** The tool results in it, oldest first. */
  results: string[];
  schema: { properties?: Record<string, { enum?: string[] }> } | undefined;
  /** Set for the call that checks an agent's draft. */
  critic: boolean;
  body: Record<string, unknown>;
}

export interface Answer {
  json?: unknown;
  text?: string;
  /** A string `input` is sent as it is, so it can be malformed. */
  calls?: { name: string; input?: unknown }[];
  /** Null leaves the usage out. By default it is a quarter of the characters. */
  usage?: { input: number; output: number } | null;
  /** The answer ends at the limit on its tokens. */
  cutOff?: boolean;
  /** A raw HTTP answer. */
  status?: number;
  headers?: Record<string, string>;
  body?: unknown;
  /** Never answer, or cut the connection. */
  fault?: "hang" | "drop";
  delay?: number;
}

export type Script = Answer[] | ((request: ModelRequest) => Answer | undefined | Promise<Answer | undefined>);

export const calling = (name: string, input: unknown = {}): Answer => ({ calls: [{ name, input }] });
export const sortingInto = (category: string): Answer => ({ json: { category } });
export const replyingWith = (text: string): Answer =>
  calling("propose_reply", { text, reason: "It answers the mail." });

/** What a capable model answers to the test in Settings. */
export function passingTheProbe({ tools, results }: ModelRequest): Answer {
  if (tools.length === 0) return { json: { answer: "hello" } };
  return results.length === 0 ? calling("look_up_order", { number: "1042" }) : { text: results.join() };
}

/** Each has the model with the strictest rules. */
export const VENDORS = {
  compatible: "openai:scripted",
  openai: "openai:gpt-5-mini",
  anthropic: "anthropic:claude-haiku-4-5",
  google: "google:gemini-3-flash-preview",
  mistral: "mistral:mistral-small-latest",
  deepseek: "deepseek:deepseek-v4-flash",
  azure: "azure:our-deployment",
  ollama: "ollama:qwen3:8b",
};

/**
 * A scripted model that speaks each vendor's API, and refuses what that vendor would. A list is answered in order.
 * The critic passes every draft unless `server.critic` is set, and takes nothing from the script.
 */
export async function startModelServer(script: Script = []) {
  const http = createServer(async (incoming, response) => {
    const request = readRequest(incoming, await json(incoming));
    server.requests.push(request);
    server.mostAtOnce = Math.max(server.mostAtOnce, ++inFlight);
    response.on("close", () => inFlight--);
    const breach = breachIn(request);
    if (breach) {
      server.breaches.push(breach);
      return send(response, request, { status: 400, body: refusal(request.vendor, breach) });
    }
    const source = request.critic ? server.critic : server.script;
    const answer = Array.isArray(source) ? source.shift() : await source(request);
    if (answer?.delay) await sleep(answer.delay);
    send(response, request, answer ?? { status: 400, body: { error: { message: "The script has no answer left" } } });
  }).listen(0, "127.0.0.1");
  await once(http, "listening");
  const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}/v1`;
  let inFlight = 0;

  const server = {
    url,
    script,
    critic: (() => ({ json: { answersTheMail: true, falseClaims: [], missing: null } })) as Script,
    requests: [] as ModelRequest[],
    /** Why requests were refused. */
    breaches: [] as string[],
    mostAtOnce: 0,
    env: { SORTROOM_MODEL: "openai:scripted", OPENAI_BASE_URL: url, OPENAI_API_KEY: "test-key" },
    anthropicEnv: { SORTROOM_MODEL: "anthropic:scripted", ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "test-key" },
    envFor(vendor: keyof typeof VENDORS): Record<string, string> {
      const name = VENDORS[vendor];
      const prefix = name.replace(/:.*/, "").toUpperCase();
      const baseUrl = url.replace("/v1", `/${vendor}/v1`);
      return { SORTROOM_MODEL: name, [`${prefix}_BASE_URL`]: baseUrl, [`${prefix}_API_KEY`]: "test-key" };
    },
    async stop() {
      http.closeAllConnections();
      await new Promise((done) => http.close(done));
    },
  };
  return server;
}

function send(response: ServerResponse, request: ModelRequest, answer: Answer): void {
  if (answer.fault === "hang") return;
  if (answer.fault === "drop") return void response.destroy();
  const format = ANSWER_FORMATS[request.path.split(/[/:]/).at(-1) ?? ""];
  const body = answer.body ?? (answer.status || !format ? { error: { message: "Failed" } } : format(request, answer));
  response.writeHead(answer.status ?? (format ? 200 : 404), { "content-type": "application/json", ...answer.headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}
