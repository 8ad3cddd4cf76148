import { genericOAuth } from "better-auth/plugins/generic-oauth";
import type { Store } from "../db/store.ts";
import { createAuth } from "./better-auth.ts";
import { admitIfInvited } from "./join.ts";
import type { IdentityProvider } from "./single-sign-on.ts";

/** An instance of its own, because it waits for the provider as it starts, and passwords must work without it. */
export function createOidcAuth(store: Store, { discoveryUrl, clientId, clientSecret, trustsEmail }: IdentityProvider) {
  const provider = genericOAuth({
    config: [
      {
        providerId: "oidc",
        discoveryUrl,
        clientId,
        clientSecret,
        scopes: ["openid", "email", "profile"],
        requireIdTokenVerification: true,
        // An account at the provider is not enough: the address must have an account here, or an invitation.
        disableSignUp: true,
        async mapProfileToUser({ email, name, emailVerified }) {
          const verified = emailVerified === true || trustsEmail;
          if (email && verified) await admitIfInvited(store, email.toLowerCase(), name);
          return { emailVerified: verified };
        },
      },
    ],
  });
  return createAuth(store, [provider]);
}
