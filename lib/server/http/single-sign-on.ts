import { Hono } from "hono";
import { recordInAudit } from "#core/operations/audit.ts";
import { actorOfUser, userOfSession } from "#features/accounts/sessions.ts";
import { identityProviderOf } from "#features/accounts/single-sign-on.ts";
import { ownPath } from "#platform/base/own-path.ts";
import { perStore, type Store } from "#platform/db/store.ts";

export function singleSignOnRoutes(store: Store) {
  const routes = new Hono();
  const provider = identityProviderOf(store.config.env);
  if (!provider) return routes;
  const oidcFor = perStore(async () => (await import("#features/accounts/oidc.ts")).createOidcAuth(store, provider));

  routes.get("/oidc", async (context) => {
    const next = ownPath(context.req.query("next"));
    const back = `/sign-in?${new URLSearchParams({ next })}`;
    const body = { provider: "oidc", callbackURL: next, errorCallbackURL: back };
    const { status, headers } = await (await oidcFor(store)).api.signInSocial({ body, asResponse: true });
    if (status !== 200) return context.redirect(`${back}&error=provider_unreachable`);
    return new Response(null, { status: 302, headers });
  });

  routes.get("/callback/oidc", async ({ req }) => {
    const response = await (await oidcFor(store)).finishSignIn(req.raw);
    const cookies = response.headers.getSetCookie().map((cookie) => cookie.split(";")[0]);
    const user = await userOfSession(store, cookies.join("; "));
    if (user) await recordInAudit(store, actorOfUser(user), "signIn", { through: provider.name });
    return response;
  });
  return routes;
}
