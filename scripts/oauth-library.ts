// Tries Better Auth's OAuth server on what assistants need, and fails once it could replace ours:
// node scripts/oauth-library.ts FOLDER, where FOLDER has better-auth and @better-auth/oauth-provider installed.
import assert from "node:assert/strict";
import { hash, randomUUID } from "node:crypto";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { mock, test } from "node:test";
import { DAY, MINUTE, SECOND } from "#platform/base/time.ts";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Name the folder in which the packages are installed.");
const load = createRequire(resolve(folder, "package.json"));

const origin = "http://localhost:3000";
const redirect_uri = "https://assistant.example/back";
const options = {
  baseURL: origin,
  secret: randomUUID(),
  database: new DatabaseSync(":memory:"),
  telemetry: { enabled: false },
  logger: { disabled: true },
  emailAndPassword: { enabled: true },
  plugins: [
    load("@better-auth/oauth-provider").oauthProvider({
      loginPage: "/sign-in",
      consentPage: "/consent",
      disableJwtPlugin: true,
      scopes: ["read", "offline_access"],
      allowDynamicClientRegistration: true,
      allowUnauthenticatedClientRegistration: true,
      refreshTokenExpiresIn: (30 * DAY) / SECOND,
      refreshTokenReuseInterval: (5 * MINUTE) / SECOND,
    }),
  ],
};
await (await load("better-auth/db/migration").getMigrations(options)).runMigrations();
const auth = load("better-auth").betterAuth(options);
mock.timers.enable({ apis: ["Date"], now: Date.now() });

let cookie = "";
async function ask(path: string, body?: object) {
  const request =
    body instanceof URLSearchParams
      ? { body }
      : { body: JSON.stringify(body), headers: { origin, cookie, "content-type": "application/json" } };
  const method = body ? "POST" : "GET";
  const response = await auth.handler(new Request(`${origin}/api/auth${path}`, { method, ...request }));
  cookie ||= response.headers.getSetCookie()[0]?.split(";")[0] ?? "";
  return response.headers.has("location") ? { url: response.headers.get("location") } : response.json();
}

const { client_id } = await ask("/oauth2/register", {
  redirect_uris: [redirect_uri],
  token_endpoint_auth_method: "none",
  grant_types: ["authorization_code", "refresh_token"],
});
await ask("/sign-up/email", { name: "Dana", email: "dana@example.com", password: randomUUID() });

const token = (form: Record<string, string>) => ask("/oauth2/token", new URLSearchParams({ client_id, ...form }));
const refresh = ({ refresh_token }: { refresh_token: string }) => token({ grant_type: "refresh_token", refresh_token });

async function connect() {
  const code_verifier = randomUUID().repeat(2);
  const query = new URLSearchParams({
    ...{ client_id, redirect_uri, scope: "read offline_access", prompt: "consent", response_type: "code" },
    ...{ code_challenge: hash("sha256", code_verifier, "base64url"), code_challenge_method: "S256" },
  });
  const page = await ask(`/oauth2/authorize?${query}`);
  const back = await ask("/oauth2/consent", { accept: true, oauth_query: page.url.split("?")[1] });
  const code = new URL(back.url).searchParams.get("code") ?? "";
  return token({ grant_type: "authorization_code", code, code_verifier, redirect_uri });
}

await test("it refuses one of two refreshes at once, in spite of its grace period", async () => {
  const tokens = await connect();
  const answers = await Promise.all([refresh(tokens), refresh(tokens)]);
  assert.deepEqual(answers.map(({ error }) => error).sort(), ["invalid_grant", undefined]);
});

await test("a token reused late also ends the person's other connection from that client", async () => {
  const [one, other] = [await connect(), await connect()];
  assert.ok((await refresh(one)).access_token);
  mock.timers.tick(10 * MINUTE);
  await refresh(one);
  assert.equal((await refresh(other)).error, "invalid_grant");
});

await test("a connection that is refreshed outlasts thirty days from the consent", async () => {
  let tokens = await connect();
  for (const _day of [20, 40]) {
    mock.timers.tick(20 * DAY);
    tokens = await refresh(tokens);
  }
  assert.ok(tokens.access_token);
});
