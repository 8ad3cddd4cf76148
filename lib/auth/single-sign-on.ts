import type { Config } from "../base/config.ts";
import { SortroomError } from "../base/errors.ts";

export interface IdentityProvider {
  name: string;
  discoveryUrl: string;
  clientId: string;
  clientSecret: string | undefined;
  /** Take its addresses as verified even when it does not say so. */
  trustsEmail: boolean;
}

const DISCOVERY_PATH = "/.well-known/openid-configuration";

/** The OpenID Connect provider that the environment names, if any. */
export function identityProviderOf(env: Config["env"]): IdentityProvider | undefined {
  const clientId = env.SORTROOM_OIDC_CLIENT_ID?.trim();
  if (!env.SORTROOM_OIDC_ISSUER && !clientId) return undefined;
  const issuer = URL.parse(env.SORTROOM_OIDC_ISSUER ?? "");
  const protectedOnTheWay =
    issuer?.protocol === "https:" || /^(localhost|127\.0\.0\.1|\[::1\])$/.test(issuer?.hostname ?? "");
  if (!issuer || !protectedOnTheWay || !clientId) {
    throw new SortroomError("invalid", {
      code: "bad-variable",
      message: "Single sign-on is only partly set up.",
      remedy: "Set SORTROOM_OIDC_ISSUER to the provider's https:// address, and SORTROOM_OIDC_CLIENT_ID too.",
    });
  }
  return {
    name: env.SORTROOM_OIDC_NAME?.trim() || issuer.hostname,
    discoveryUrl: issuer.href.replace(DISCOVERY_PATH, "").replace(/\/$/, "") + DISCOVERY_PATH,
    clientId,
    clientSecret: env.SORTROOM_OIDC_CLIENT_SECRET?.trim() || undefined,
    trustsEmail: env.SORTROOM_OIDC_TRUST_EMAIL === "on",
  };
}
