import { AsyncLocalStorage } from "node:async_hooks";
import { genericOAuth } from "better-auth/plugins/generic-oauth";
import type { Store } from "#platform/db/store.ts";
import { createAuth } from "./better-auth.ts";
import { admitIfInvited } from "./join.ts";
import type { IdentityProvider } from "./single-sign-on.ts";

/** An instance of its own, because it waits for the provider as it starts, and passwords must work without it. */
export function createOidcAuth(store: Store, { discoveryUrl, clientId, clientSecret, trustsEmail }: IdentityProvider) {
  const callbacks = new AsyncLocalStorage<{ unverified: boolean }>();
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
        async mapProfileToUser({ email, name, emailVerified, xms_edov }) {
          // Microsoft Entra sends no email_verified. Its optional xms_edov says that the address's domain is verified.
          const verified = emailVerified === true || /^(true|1)$/i.test(String(xms_edov)) || trustsEmail;
          Object.assign(callbacks.getStore() ?? {}, { unverified: !email || !verified });
          if (email && verified) await admitIfInvited(store, email.toLowerCase(), name);
          return { emailVerified: verified };
        },
      },
    ],
  });
  const auth = createAuth(store, [provider]);

  /** Better Auth would say of an invited person with an unverified address only that nobody may sign up. */
  async function finishSignIn(request: Request): Promise<Response> {
    const callback = { unverified: false };
    const response = await callbacks.run(callback, () => auth.handler(request));
    const next = new URL(response.headers.get("location") ?? "", store.config.url);
    if (callback.unverified && next.pathname === "/sign-in" && next.searchParams.has("error")) {
      next.searchParams.set("error", "address_unverified");
      response.headers.set("location", next.pathname + next.search);
    }
    return response;
  }

  return { api: auth.api, finishSignIn };
}
