import { hash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { OUR_ADDRESS } from "./mail.ts";

export const OAUTH_CLIENT = { clientId: "our-client", clientSecret: "client secret" };

/**
 * Stands in for Google's and Microsoft's sign-in. It consents at once, checks PKCE and the client's secret, rotates
 * refresh tokens, and tells Dovecot whose an access token is. With `tenant`, the client is of that directory alone.
 */
export async function startTokenServer({ lifetime = 3600, tenant = undefined } = {}) {
  const challenges = new Map();
  const accessTokens = new Set();
  const refreshTokens = new Set();

  function grant(form, directory) {
    if (tenant && directory !== tenant)
      return { error: "invalid_request", error_description: "AADSTS50194: Not a multi-tenant application." };
    if (form.get("client_secret") !== OAUTH_CLIENT.clientSecret) return { error: "invalid_client" };
    const valid =
      form.get("grant_type") === "refresh_token"
        ? refreshTokens.delete(form.get("refresh_token"))
        : challenges.get(form.get("code")) === hash("sha256", form.get("code_verifier"), "base64url");
    challenges.delete(form.get("code"));
    if (!valid) return { error: "invalid_grant" };
    const tokens = { access_token: randomUUID(), refresh_token: randomUUID(), expires_in: lifetime };
    accessTokens.add(tokens.access_token);
    refreshTokens.add(tokens.refresh_token);
    return tokens;
  }

  const http = createServer(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url, "http://127.0.0.1");
    const form = new URLSearchParams(await text(request));
    if (/\/auth(orize)?$/.test(pathname)) {
      const code = randomUUID();
      challenges.set(code, query.get("code_challenge"));
      const location = `${query.get("redirect_uri")}?${new URLSearchParams({ code, state: query.get("state") })}`;
      return response.writeHead(302, { location }).end();
    }
    const body =
      pathname === "/introspect"
        ? { active: String(accessTokens.has(form.get("token"))), email: OUR_ADDRESS }
        : grant(form, pathname.split("/")[1]);
    response.writeHead(body.error ? 400 : 200, { "content-type": "application/json" }).end(JSON.stringify(body));
  }).listen(0, "127.0.0.1");
  await once(http, "listening");
  const url = `http://127.0.0.1:${http.address().port}`;

  return {
    env: { SORTROOM_GOOGLE_LOGIN_URL: url, SORTROOM_MICROSOFT_LOGIN_URL: url },
    introspection: `${url}/introspect`,
    accepts: (token) => accessTokens.has(token),
    expireAccess: () => accessTokens.clear(),
    revoke() {
      accessTokens.clear();
      refreshTokens.clear();
    },
    stop() {
      http.closeAllConnections();
      http.close();
    },
  };
}
