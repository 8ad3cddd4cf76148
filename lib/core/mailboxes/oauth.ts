import { hash } from "node:crypto";
import { domainToASCII } from "node:url";
import { z } from "zod";
import type { Config } from "#platform/base/config.ts";
import { invalid, type SortroomError, unavailable } from "#platform/base/errors.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import { MINUTE, SECOND } from "#platform/base/time.ts";
import type { OAuthClient } from "./schema.ts";

export interface Tokens {
  accessToken: string;
  /** Microsoft sends a new one with every refresh; Google only at sign-in. */
  refreshToken?: string;
  issuedAt: number;
  freshFor: number;
}

const NAMES = { google: "Google", microsoft: "Microsoft" };
const SCOPES = {
  google: "https://mail.google.com/",
  microsoft: "https://outlook.office.com/IMAP.AccessAsUser.All https://outlook.office.com/SMTP.Send offline_access",
};

/** Microsoft gives personal accounts these names in every country. */
const PERSONAL_DOMAINS = /^(outlook|hotmail|live|msn)\.(com?\.)?[a-z]{2,3}$/;

export function redirectUri(config: Config): string {
  return `${config.url}/settings/mailboxes/signed-in`;
}

/** A registration belongs to one directory by default, and then refuses "common". A directory goes by its domains too. */
export function microsoftTenantOf(domain: string): string {
  return PERSONAL_DOMAINS.test(domain) ? "consumers" : domainToASCII(domain);
}

/** Where the person goes to grant access. `verifier` is PKCE's secret, which `redeemCode` needs again. */
export function signInUrl(config: Config, client: OAuthClient, address: string, state: string, verifier: string) {
  const query = new URLSearchParams({
    client_id: client.clientId,
    redirect_uri: redirectUri(config),
    response_type: "code",
    scope: SCOPES[client.provider],
    state,
    code_challenge: hash("sha256", verifier, "base64url"),
    code_challenge_method: "S256",
    // Google gives a refresh token only with fresh consent. A shared mailbox is opened by somebody else's account.
    ...(client.provider === "google"
      ? { access_type: "offline", prompt: "consent", login_hint: address }
      : { prompt: "select_account" }),
  });
  return `${endpoints(config, client).authorize}?${query}`;
}

export function redeemCode(config: Config, client: OAuthClient, code: string, verifier: string): Promise<Tokens> {
  const grant = { grant_type: "authorization_code", code, code_verifier: verifier, redirect_uri: redirectUri(config) };
  return requestTokens(config, client, grant);
}

export function refreshTokens(config: Config, client: OAuthClient, refreshToken: string): Promise<Tokens> {
  return requestTokens(config, client, { grant_type: "refresh_token", refresh_token: refreshToken });
}

function endpoints({ env }: Config, { provider, tenant }: OAuthClient) {
  if (provider === "google") {
    const base = env.SORTROOM_GOOGLE_LOGIN_URL;
    return {
      authorize: `${base || "https://accounts.google.com"}/o/oauth2/v2/auth`,
      token: `${base || "https://oauth2.googleapis.com"}/token`,
    };
  }
  const base = env.SORTROOM_MICROSOFT_LOGIN_URL || "https://login.microsoftonline.com";
  const directory = `${base}/${encodeURIComponent(tenant || "common")}/oauth2/v2.0`;
  return { authorize: `${directory}/authorize`, token: `${directory}/token` };
}

const granted = z.object({
  access_token: z.string(),
  refresh_token: z.string().optional(),
  expires_in: z.coerce.number().default(3600),
});
const refused = z.object({ error: z.string(), error_description: z.string().default("") });
/** Not multi-tenant; no such directory; no such application in it. */
const WRONG_TENANT = /\bAADSTS(50194|90002|700016)\b/;

async function requestTokens(config: Config, client: OAuthClient, grant: Record<string, string>): Promise<Tokens> {
  const provider = NAMES[client.provider];
  const body = new URLSearchParams({ ...grant, client_id: client.clientId });
  if (client.clientSecret) body.set("client_secret", client.clientSecret);
  const request = { method: "POST", body, redirect: "error", signal: AbortSignal.timeout(20 * SECOND) } as const;
  const answer: unknown = await fetch(endpoints(config, client).token, request)
    .then((response) => (response.status < 500 && response.status !== 429 ? response.json() : undefined))
    .catch(() => undefined);
  const tokens = granted.safeParse(answer).data;
  if (tokens) {
    const freshFor = tokens.expires_in * SECOND - 5 * MINUTE;
    return { accessToken: tokens.access_token, refreshToken: tokens.refresh_token, issuedAt: Date.now(), freshFor };
  }
  const refusal = refused.safeParse(answer).data;
  if (!refusal) {
    throw unavailable(
      "oauth-unreachable",
      `${provider}'s sign-in service does not answer.`,
      "Check that this computer is online. Sortroom keeps trying.",
      { values: { provider } },
    );
  }
  const detail = clip(oneLine(refusal.error_description || refusal.error), 200);
  if (WRONG_TENANT.test(detail)) {
    throw invalid(
      "login-tenant-refused",
      `Microsoft does not know the application in this directory: ${detail}`,
      "Sign in again with the Directory (tenant) ID from the registration's Overview page.",
      { values: { detail } },
    );
  }
  if (refusal.error === "invalid_grant" || refusal.error === "interaction_required") throw accessEnded(client);
  throw invalid(
    "login-client-refused",
    `${provider} refused the OAuth client: ${detail}`,
    "Check the client ID and secret, which may have expired, and sign in again.",
    { values: { provider, detail } },
  );
}

export function accessEnded(client: OAuthClient): SortroomError {
  const provider = NAMES[client.provider];
  return unavailable(
    "login-ended",
    `${provider} no longer gives Sortroom access to this mailbox.`,
    "Sign in again under Settings, Mailboxes.",
    { values: { provider } },
  );
}
