// Runs the official MCP conformance suite against a throwaway Sortroom on loopback:
// node scripts/mcp-conformance.ts PATH/TO/@modelcontextprotocol/conformance
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { AGENT_SCOPES } from "../lib/auth/actor.ts";
import { createConfig } from "../lib/base/config.ts";
import { openStore } from "../lib/db/store.ts";
import { createApi } from "../lib/http/api.ts";
import { listen } from "../lib/http/server.ts";
import { perform } from "../lib/operations/perform.ts";
import { authorize } from "../test/support/authorize.ts";

const [suite, ...chosen] = process.argv.slice(2);
if (!suite) throw new Error("Name the folder of the conformance package.");

const SCENARIOS = {
  "2025-11-25": ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"],
  "2026-07-28": ["server-stateless", "tools-list", "dns-rebinding-protection", "caching", "http-header-validation"],
};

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

if (chosen.length > 0) await run(chosen.map((one) => one.replace("URL", url)));
else {
  for (const [revision, scenarios] of Object.entries(SCENARIOS))
    for (const scenario of scenarios)
      await run(["server", "--url", `${url}/mcp`, "--spec-version", revision, "--scenario", scenario]);
  const spare = await listen("127.0.0.1", 0);
  spare.server.close();
  const body = JSON.stringify({ redirect_uris: [`${spare.url}/callback`] });
  const { client_id } = await (await api.request("/api/oauth/register", { method: "POST", body })).json();
  const port = new URL(spare.url).port;
  await run(["authorization", "--url", url, "--client-id", client_id, "--resource", `${url}/mcp`, "--port", port]);
}
server.close().closeAllConnections();
await store.close();
rmSync(data, { recursive: true });

async function run(args: string[]) {
  const child = spawn(process.execPath, [join(suite ?? "", "dist/index.js"), ...args], { cwd: data });
  child.stderr.pipe(process.stderr);
  child.stdout.setEncoding("utf8").on("data", async (text: string) => {
    process.stdout.write(text);
    // It prints the consent page's address for a person to open.
    const query = text.match(/\/consent\?(\S+)/)?.[1];
    if (!query) return;
    const consent = { query, scopes: [...AGENT_SCOPES], mailboxIds: [] };
    await fetch((await perform("giveConsent", consent, { store, actor })).redirect);
  });
  const [code] = await once(child, "close");
  if (code !== 0) process.exitCode = 1;
}
