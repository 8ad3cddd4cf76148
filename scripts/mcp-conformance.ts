// Runs the official MCP conformance suite against a throwaway Sortroom on loopback:
// node scripts/mcp-conformance.ts PATH/TO/@modelcontextprotocol/conformance
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { ASSISTANT_SCOPES } from "#core/operations/actor.ts";
import { registerClient } from "#features/assistants/oauth/clients.ts";
import { createConfig } from "#platform/base/config.ts";
import { openStore } from "#platform/db/store.ts";
import { createApi } from "#server/http/api.ts";
import { listen } from "#server/http/server.ts";
import { perform } from "#server/operations/perform.ts";
import { authorize } from "../test/support/authorize.ts";

const [suite] = process.argv.slice(2);
if (!suite) throw new Error("Name the folder of the conformance package.");

const SCENARIOS = {
  "2025-11-25": ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"],
  "2026-07-28": [
    "server-stateless",
    "tools-list",
    "dns-rebinding-protection",
    "caching",
    "http-header-validation",
    "server-sse-multiple-streams",
    "input-required-result-unsupported-methods",
  ],
};

/** These checks need the suite's own test tools, or prompts and resources, which Sortroom does not offer. */
const NOT_APPLICABLE = [
  "server-stateless:sep-2575-server-rejects-undeclared-capability",
  "server-stateless:sep-2575-missing-capability-http-400",
  "server-stateless:sep-2575-http-server-no-independent-requests-on-stream",
  "server-stateless:sep-2575-server-no-log-without-loglevel",
  "caching:sep-2549-prompts-list-caching-hints",
  "caching:sep-2549-resources-list-caching-hints",
  "caching:sep-2549-resources-templates-list-caching-hints",
];

const data = mkdtempSync(join(tmpdir(), "sortroom-conformance-"));
const { server, url } = await listen("127.0.0.1", 0);
const store = await openStore(createConfig(data, url, {}));
const api = createApi(store);
const { token, actor } = await authorize(store);
// The suite cannot sign in to a server, so its requests are given a token on the way in.
const listener = getRequestListener(api.fetch, { overrideGlobalObjects: false });
server.removeAllListeners("request").on("request", (request, response) => {
  if (request.url === "/mcp") request.rawHeaders.push("authorization", `Bearer ${token}`);
  return listener(request, response);
});

for (const [revision, scenarios] of Object.entries(SCENARIOS)) {
  for (const scenario of scenarios) {
    const excused = NOT_APPLICABLE.filter((check) => check.startsWith(`${scenario}:`));
    writeFileSync(join(data, "excused.yml"), JSON.stringify({ server: excused }));
    const which = ["--spec-version", revision, "--scenario", scenario, "--expected-failures", "excused.yml"];
    await run(["server", "--url", `${url}/mcp`, ...which]);
  }
}

const spare = await listen("127.0.0.1", 0);
spare.server.close();
const { client_id } = await registerClient(store, { redirect_uris: [`${spare.url}/callback`] }, "local");
const { port } = new URL(spare.url);
await run(["authorization", "--url", url, "--client-id", client_id, "--resource", `${url}/mcp`, "--port", port]);

server.close().closeAllConnections();
await store.close();
rmSync(data, { recursive: true });

async function run(args: string[]) {
  const child = spawn(process.execPath, [resolve(suite ?? "", "dist/index.js"), ...args], { cwd: data });
  child.stderr.pipe(process.stderr);
  child.stdout.setEncoding("utf8").on("data", async (text: string) => {
    process.stdout.write(text);
    // It prints the consent page's address for a person to open.
    const query = text.match(/\/consent\?(\S+)/)?.[1];
    if (!query) return;
    const consent = { query, scopes: [...ASSISTANT_SCOPES], mailboxIds: [] };
    await fetch((await perform("giveConsent", consent, { store, actor })).redirect);
  });
  const [code] = await once(child, "close");
  if (code !== 0) process.exitCode = 1;
}
