import { badVariable, type Config } from "#platform/base/config.ts";

export interface IdentityProvider {
  name: string;
  discoveryUrl: string;
  clientId: string;
  clientSecret: string | undefined;
  /** Take its addresses as verified even when it does not say so. */
  trustsEmail: boolean;
}

const DISCOVERY_PATH = "/.well-known/openid-configuration";
const SHARED_ENTRA_ISSUER = /^https:\/\/login\.microsoftonline\.com\/(common|organizations)\b/;

/** The OpenID Connect provider that the environment names, if any. */
export function identityProviderOf(env: Config["env"]): IdentityProvider | undefined {
  const clientId = env.SORTROOM_OIDC_CLIENT_ID?.trim();
  if (!env.SORTROOM_OIDC_ISSUER && !clientId) return undefined;
  const issuer = URL.parse(env.SORTROOM_OIDC_ISSUER ?? "");
  const protectedOnTheWay =
    issuer?.protocol === "https:" || /^(localhost|127\.0\.0\.1|\[::1\])$/.test(issuer?.hostname ?? "");
  if (!issuer || !protectedOnTheWay || !clientId) {
    throw badVariable(
      "Single sign-on is only partly set up.",
      "Set SORTROOM_OIDC_ISSUER to the provider's https:// address, and SORTROOM_OIDC_CLIENT_ID too.",
    );
  }
  if (SHARED_ENTRA_ISSUER.test(issuer.href)) {
    throw badVariable(
      "SORTROOM_OIDC_ISSUER names no single Microsoft tenant, so no sign-in through it could be verified.",
      "Set it to https://login.microsoftonline.com/TENANT/v2.0, with your Directory (tenant) ID.",
    );
  }
  return {
    name: env.SORTROOM_OIDC_NAME?.trim() || issuer.hostname,
    discoveryUrl: issuer.href.replace(DISCOVERY_PATH, "").replace(/\/$/, "") + DISCOVERY_PATH,
    clientId,
    clientSecret: env.SORTROOM_OIDC_CLIENT_SECRET?.trim() || undefined,
    trustsEmail: env.SORTROOM_OIDC_TRUST_EMAIL === "on",
  };
}
