import { once } from "node:events";
import { createServer } from "node:net";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { isRegistered } from "#features/assistants/oauth/redirects.ts";
import { DAY, MINUTE } from "#platform/base/time.ts";
import * as network from "#platform/net/fetch.ts";
import { startApi } from "../support/api.ts";
import { CALLBACK, oauthClient } from "../support/assistant.ts";

const SITE = "http://127.0.0.1:3000";
const API_TOKEN = "a-token-with-every-scope-for-these-tests";
const MCP_HEADERS = { "content-type": "application/json", accept: "application/json, text/event-stream" };

const callMcp = (who, name = "list_waiting", headers = {}, path = "/mcp") =>
  who.send(
    "POST",
    path,
    { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name } },
    { ...MCP_HEADERS, ...headers },
  );
const statusWith = async (app, { access_token }) => (await callMcp(app.bearer(access_token))).status;
const challengeOf = ({ response }) => response.headers.get("www-authenticate");

function later(time) {
  const now = Date.now();
  vi.useFakeTimers({ toFake: ["Date"], now: now + time });
}
afterEach(() => vi.useRealTimers());

test("the bare address leads to the metadata, and each kind of credential opens only its own door", async () => {
  const app = await startApi({ env: { SORTROOM_API_TOKEN: API_TOKEN } });
  const refused = await callMcp(app.client());
  expect(refused.status).toBe(401);
  expect(challengeOf(refused)).not.toContain("error=");
  const { body: resource } = await app.client().get(challengeOf(refused).match(/resource_metadata="(.*?)"/)[1]);
  expect(resource).toMatchObject({ resource: `${SITE}/mcp`, authorization_servers: [SITE] });
  expect((await app.client().get("/.well-known/oauth-authorization-server")).body).toMatchObject({
    issuer: SITE,
    code_challenge_methods_supported: ["S256"],
    client_id_metadata_document_supported: true,
  });

  const client = await oauthClient(app);
  const answer = await client.consent();
  expect(answer).toMatchObject({ state: "a b&c", iss: SITE });
  const { body: tokens } = await client.exchange(answer.code);
  expect(tokens).toMatchObject({ token_type: "Bearer", expires_in: 600, scope: "read draft design" });
  expect(await statusWith(app, tokens)).toBe(200);

  const assistant = app.bearer(tokens.access_token);
  for (const path of ["/api/v1/messages", "/api/call/listMessages", "/metrics"])
    expect((await assistant.get(path)).status).toBe(401);
  for (const other of [app.admin, app.bearer(API_TOKEN), app.bearer(tokens.refresh_token), app.bearer(answer.code)])
    expect((await callMcp(other)).status).toBe(401);
  expect((await callMcp(app.client(), "list_waiting", {}, `/mcp?access_token=${tokens.access_token}`)).status).toBe(
    401,
  );
  for (const path of ["/mcp", "/mcp/public"])
    expect((await callMcp(assistant, "list_waiting", { origin: "https://elsewhere.example" }, path)).status).toBe(403);
  const byToken = await app
    .bearer(API_TOKEN)
    .call("giveConsent", { query: client.query(), scopes: [], mailboxIds: [] });
  expect(byToken.code).toBe("consent-needs-person");
});

test("a request without PKCE, for another resource or to another address gets no code", async () => {
  const app = await startApi();
  const client = await oauthClient(app);
  const faults = [
    [{ code_challenge: undefined }, "invalid_request"],
    [{ code_challenge_method: "plain" }, "invalid_request"],
    [{ resource: "https://elsewhere.example/mcp" }, "invalid_target"],
    [{ response_type: "token" }, "unsupported_response_type"],
    [{ redirect_uri: `${CALLBACK}/other` }, undefined],
    [{ client_id: "unknown\0" }, undefined],
  ];
  for (const [change, error] of faults) {
    const query = client.query(change);
    const { body } = await app.admin.call("describeConsent", { query });
    expect(body.refusal && new URL(body.refusal).searchParams.get("error")).toBe(error);
    expect((await app.admin.call("giveConsent", { query, scopes: [], mailboxIds: [] })).code).toBe("bad-authorization");
  }

  const { code } = await client.consent();
  const refusals = [
    [{ code_verifier: "x".repeat(43) }, "invalid_grant"],
    [{ code_verifier: undefined }, "invalid_request"],
    [{ redirect_uri: `${CALLBACK}/other` }, "invalid_grant"],
    [{ resource: "https://elsewhere.example/mcp" }, "invalid_target"],
    [{ client_id: (await oauthClient(app)).client_id }, "invalid_grant"],
    [{ client_id: "unknown" }, "invalid_client"],
    [{ grant_type: "client_credentials" }, "unsupported_grant_type"],
  ];
  for (const [change, error] of refusals) expect((await client.exchange(code, change)).body.error).toBe(error);
  const { body: tokens } = await client.exchange(code);
  expect(await statusWith(app, tokens)).toBe(200);
  expect((await client.exchange(code)).body.error).toBe("invalid_grant");
  expect(await statusWith(app, tokens)).toBe(401);
});

test("access lasts ten minutes, and refreshing never outlasts thirty days from the consent", async () => {
  const app = await startApi();
  const client = await oauthClient(app);
  let tokens = await client.tokens();
  const { code } = await client.consent();
  later(9 * MINUTE);
  expect(await statusWith(app, tokens)).toBe(200);
  expect((await client.exchange(code)).body.error).toBe("invalid_grant");
  later(MINUTE);
  expect(challengeOf(await callMcp(app.bearer(tokens.access_token)))).toContain('error="invalid_token"');

  await app.admin.auth("sign-out");
  for (const wait of [15 * DAY, 15 * DAY - 15 * MINUTE]) {
    later(wait);
    tokens = (await client.refresh(tokens.refresh_token)).body;
    expect(await statusWith(app, tokens)).toBe(200);
  }
  expect(tokens.expires_in).toBeLessThanOrEqual(300);
  later(5 * MINUTE);
  expect(await statusWith(app, tokens)).toBe(401);
  expect((await client.refresh(tokens.refresh_token)).body.error).toBe("invalid_grant");
});

test("a refresh token reused late, a revocation and a disconnection each stop both tokens, and no other connection", async () => {
  const app = await startApi();
  const client = await oauthClient(app);
  const kept = await client.tokens();
  const endings = [
    async (first) => {
      // Using it again does not make the grace period any longer.
      later(4 * MINUTE);
      expect((await client.refresh(first.refresh_token)).status).toBe(200);
      later(2 * MINUTE);
      expect((await client.refresh(first.refresh_token)).body.error).toBe("invalid_grant");
    },
    (_, second) => client.post("revoke", { token: second.refresh_token }),
    async () => {
      const [{ id }] = (await app.admin.call("listAssistants")).body.items;
      const colleague = await app.colleague("Bara", "editor");
      expect((await colleague.call("listAssistants")).body.items).toEqual([]);
      expect((await colleague.call("disconnectAssistant", { id })).status).toBe(404);
      await app.admin.call("disconnectAssistant", { id });
    },
  ];
  for (const end of endings) {
    const first = await client.tokens();
    const { body: second } = await client.refresh(first.refresh_token);
    expect(await statusWith(app, second)).toBe(200);
    await end(first, second);
    expect([await statusWith(app, first), await statusWith(app, second)]).toEqual([401, 401]);
    expect((await client.refresh(second.refresh_token)).body.error).toBe("invalid_grant");
  }
  expect(await statusWith(app, kept)).toBe(200);
});

test("a token is refused at another address, and a missing scope is named in a 403", async () => {
  const app = await startApi();
  const tokens = await (await oauthClient(app)).tokens({ scopes: ["read"] });
  const refused = await callMcp(app.bearer(tokens.access_token), "save_reply_draft");
  expect(refused.status).toBe(403);
  expect(challengeOf(refused)).toMatch(/error="insufficient_scope".*scope="read draft"/);
  app.store.config.url = "https://moved.example";
  expect(await statusWith(app, tokens)).toBe(401);
});

test("registration keeps only safe addresses, checks a secret that it gave, and refuses a flood", async () => {
  const app = await startApi();
  const register = (metadata, from = "192.0.2.7") => app.client({ from }).send("POST", "/api/oauth/register", metadata);
  const unsafe = ["http://assistant.example/", "javascript:alert(1)", `${CALLBACK}#x`, "https://a@assistant.example/"];
  expect((await register({ redirect_uris: unsafe })).body.error).toBe("invalid_redirect_uri");
  expect((await register("[")).body.error).toBe("invalid_client_metadata");
  expect((await register({ client_name: "x".repeat(20_000) })).status).toBe(413);
  expect((await register({ client_name: "Cla\u202eude\n", redirect_uris: [...unsafe, CALLBACK] })).body).toMatchObject({
    client_name: "Cla ude",
    redirect_uris: [CALLBACK],
  });

  const flood = await Promise.all(Array.from({ length: 25 }, () => register({ redirect_uris: [CALLBACK] })));
  const refused = flood.filter(({ status }) => status === 429);
  expect(refused).toHaveLength(6);
  expect(refused[0].response.headers.get("retry-after")).toBe("3600");

  const client = await oauthClient(app, { token_endpoint_auth_method: "client_secret_basic" });
  const { code } = await client.consent();
  expect(await client.exchange(code)).toMatchObject({ status: 401, body: { error: "invalid_client" } });
  const authorization = `Basic ${btoa(`${client.client_id}:${client.client_secret}`)}`;
  expect((await client.exchange(code, { client_id: undefined }, { authorization })).status).toBe(200);
});

test("only a loopback address may change its port", () => {
  const registered = ["http://localhost/callback", CALLBACK];
  expect(isRegistered("http://localhost:51234/callback", registered)).toBe(true);
  const others = [
    "http://localhost:1/other",
    "http://localhost:1@elsewhere.example/callback",
    "https://assistant.example:8443/callback",
    `${CALLBACK}?x`,
  ];
  expect(others.filter((uri) => isRegistered(uri, registered))).toEqual([]);
});

test("a client is known by its metadata document, which must name its own address", async () => {
  const app = await startApi();
  const client = await oauthClient(app);
  const client_id = "https://assistant.example/client.json";
  const query = client.query({ client_id });
  function withDocument(changes, operation = "describeConsent") {
    const document = { client_id, client_name: "Published", redirect_uris: [CALLBACK], ...changes };
    // No test can serve a document from a public address, so this stands in for that site.
    vi.spyOn(network, "guardedFetch").mockResolvedValueOnce(Response.json(document));
    return app.admin.call(operation, { query, scopes: [], mailboxIds: [] });
  }
  expect((await withDocument({})).body.client).toEqual({ name: "Published", publisher: "assistant.example" });
  const faults = [
    { client_id: "https://elsewhere.example/client.json" },
    { redirect_uris: [`${CALLBACK}/other`] },
    { token_endpoint_auth_method: "client_secret_post" },
  ];
  for (const fault of faults) expect((await withDocument(fault, "giveConsent")).code).toBe("bad-authorization");
  const code = new URL((await withDocument({}, "giveConsent")).body.redirect).searchParams.get("code");
  expect(await statusWith(app, (await client.exchange(code, { client_id })).body)).toBe(200);
});

test("a metadata document is never fetched from a private address", async () => {
  const app = await startApi();
  const reached = vi.fn((socket) => socket.destroy());
  const server = createServer(reached).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const client = await oauthClient(app);
  for (const host of ["127.0.0.1", "localhost"]) {
    const query = client.query({ client_id: `https://${host}:${server.address().port}/client.json` });
    expect((await app.admin.call("describeConsent", { query })).body.error.message).toContain("private");
  }
  expect(reached).not.toHaveBeenCalled();
});
