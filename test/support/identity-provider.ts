import { generateKeyPairSync, hash, randomUUID, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** An OpenID Connect provider that signs in whoever `provider.claims` describes, without asking. */
export async function startIdentityProvider() {
  const keys = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const grants = new Map();
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, issuer);
    const json = (body, status = 200) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    if (provider.down) return json({}, 503);
    if (pathname === "/keys")
      return json({ keys: [{ ...keys.publicKey.export({ format: "jwk" }), kid: "1", alg: "RS256" }] });
    if (pathname === "/authorize") {
      const code = randomUUID();
      grants.set(code, searchParams);
      const back = new URLSearchParams({ code, state: searchParams.get("state") });
      return response.writeHead(302, { location: `${searchParams.get("redirect_uri")}?${back}` }).end();
    }
    if (pathname === "/token") {
      const form = new URLSearchParams(await text(request));
      const grant = grants.get(form.get("code"));
      const proved = grant?.get("code_challenge") === hash("sha256", form.get("code_verifier") ?? "", "base64url");
      if (!proved || form.get("client_secret") !== "client secret") return json({ error: "invalid_grant" }, 400);
      return json({
        access_token: "provider-access-token",
        token_type: "Bearer",
        id_token: idToken(grant.get("nonce")),
      });
    }
    json({
      issuer,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      jwks_uri: `${issuer}/keys`,
      id_token_signing_alg_values_supported: ["RS256"],
    });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const issuer = `http://127.0.0.1:${server.address().port}`;

  function idToken(nonce) {
    const now = Math.floor(Date.now() / 1000);
    const claims = {
      iss: issuer,
      aud: "sortroom",
      iat: now,
      exp: now + 300,
      nonce,
      sub: provider.claims.email,
      ...provider.claims,
    };
    const signed = [{ alg: "RS256", kid: "1" }, claims]
      .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
      .join(".");
    return `${signed}.${sign("sha256", Buffer.from(signed), keys.privateKey).toString("base64url")}`;
  }

  const provider = {
    claims: {},
    down: false,
    env: {
      SORTROOM_OIDC_ISSUER: issuer,
      SORTROOM_OIDC_CLIENT_ID: "sortroom",
      SORTROOM_OIDC_CLIENT_SECRET: "client secret",
      SORTROOM_OIDC_NAME: "Shop ID",
    },
  };
  return provider;
}
