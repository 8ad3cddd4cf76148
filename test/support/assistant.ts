import { hash, randomUUID } from "node:crypto";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { onTestFinished } from "vitest";
import { createApi } from "#server/http/api.ts";
import { pagesOf } from "./app.ts";

export const CALLBACK = "https://assistant.example/callback";

/** An OAuth client of `startApi`'s app that takes each step by hand, so that a test can take one wrongly. */
export async function oauthClient(app, metadata = {}) {
  const anybody = app.client();
  const described = { client_name: "Claude", redirect_uris: [CALLBACK], ...metadata };
  const { client_id, client_secret } = (await anybody.send("POST", "/api/oauth/register", described)).body;
  const verifier = randomUUID() + randomUUID();
  const resource = `${app.store.config.url}/mcp`;
  const form = (fields) => String(new URLSearchParams(JSON.parse(JSON.stringify({ client_id, resource, ...fields }))));
  const post = (path, fields, headers = {}) => anybody.send("POST", `/api/oauth/${path}`, form(fields), headers);
  const client = {
    client_id,
    client_secret,
    post,
    query: (changes = {}) =>
      form({
        response_type: "code",
        redirect_uri: CALLBACK,
        code_challenge: hash("sha256", verifier, "base64url"),
        code_challenge_method: "S256",
        state: "a b&c",
        ...changes,
      }),
    async consent({ person = app.admin, scopes = ["read", "draft", "design"], mailboxIds = [app.mailboxId] } = {}) {
      const { body } = await person.call("giveConsent", { query: client.query(), scopes, mailboxIds });
      return Object.fromEntries(new URL(body.redirect).searchParams);
    },
    exchange: (code, changes = {}, headers = {}) =>
      post("token", { grant_type: "authorization_code", code, code_verifier: verifier, ...changes }, headers),
    refresh: (refresh_token, changes = {}) => post("token", { grant_type: "refresh_token", refresh_token, ...changes }),
    tokens: async (choices = {}) => (await client.exchange((await client.consent(choices)).code)).body,
  };
  return client;
}

/** The official client, in this process. `mode` is "auto" for the current revision or "legacy" for that of 2025. */
export async function mcpClient(app, { path = "/mcp", token = undefined, mode = "auto" } = {}) {
  const api = createApi(pagesOf(app.store));
  const client = new Client({ name: "Test", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(
    new StreamableHTTPClientTransport(new URL(path, app.store.config.url), {
      fetch: async (url, init) => api.request(url, init),
      requestInit: { headers: token ? { authorization: `Bearer ${token}` } : {} },
    }),
  );
  onTestFinished(() => client.close());
  return withTools(client);
}

export async function connectAssistant(app, { mode = "auto", ...choices } = {}) {
  const { access_token } = await (await oauthClient(app)).tokens(choices);
  return mcpClient(app, { token: access_token, mode });
}

/** Adds `use`, which gives a tool's answer parsed, and a refusal as `{error, message, remedy}`. */
export function withTools(client) {
  return Object.assign(client, {
    async use(name, input = {}) {
      const [{ text }] = (await client.callTool({ name, arguments: input })).content;
      return text.startsWith("{") ? JSON.parse(text) : text;
    },
  });
}

/** The arguments that answer a conversation as it was read. */
export function replyTo({ conversation, latestMail, drafts }, text) {
  const waiting = drafts.find(({ status }) => status === "pending");
  return { conversation, latestMail, text, replaces: waiting && { id: waiting.id, revision: waiting.revision } };
}
