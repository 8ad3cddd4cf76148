import { type Context, Hono } from "hono";
import { z } from "zod";
import { recordInAudit } from "#core/operations/audit.ts";
import { countAttempt } from "#features/accounts/attempts.ts";
import { authFor } from "#features/accounts/auth.ts";
import { ACCOUNTS } from "#features/accounts/invitations.ts";
import { join, joining } from "#features/accounts/join.ts";
import { isKnownBrowser, knownBrowserCookie } from "#features/accounts/known-browser.ts";
import { actorOfUser, userOfSession } from "#features/accounts/sessions.ts";
import { takeCode } from "#features/accounts/used-codes.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { parseInput } from "#platform/base/validate.ts";
import type { Store } from "#platform/db/store.ts";
import { bodyOf, LARGEST_BODY, limitBody } from "./body.ts";
import { callerReader } from "./client-address.ts";
import type { ApiEnv } from "./env.ts";
import { CODE_USED, codeUnchecked, signInError } from "./sign-in-problems.ts";
import { singleSignOnRoutes } from "./single-sign-on.ts";

/** The only parts of Better Auth that check a password or a code, with the audit log's name for each success. */
const GUARDED = {
  "/sign-in/email": "signIn",
  "/two-factor/verify-totp": "signIn",
  "/two-factor/verify-backup-code": "signInWithBackupCode",
  "/two-factor/enable": null,
  "/two-factor/disable": "switchOffTwoFactor",
  "/change-password": "changePassword",
};

const answer = z.looseObject({
  code: z.unknown().optional(),
  user: z.object({ id: z.string(), name: z.string() }).optional(),
});

/** Routes under /api/auth. Better Auth has many more, such as sign-up; they are not reachable. */
export function signInRoutes(store: Store) {
  const callerOf = callerReader(store.config.env);
  const routes = new Hono<ApiEnv>();
  routes.use(limitBody(LARGEST_BODY.withoutLogin));
  routes.route("/", singleSignOnRoutes(store));

  routes.post("/join", async (context) => {
    const form = parseInput(joining, await bodyOf(context));
    const { user, purpose } = await join(store, form);
    await recordInAudit(store, actorOfUser(user), purpose === "recover" ? "changePassword" : "join");
    const response = await forward(context, "/sign-in/email", { email: user.email, password: form.password });
    return fromKnownBrowser(response, user.email);
  });

  routes.post("/sign-out", async (context) => {
    const signedIn = await userOfSession(store, context.req.header("cookie"));
    const response = await forward(context, "/sign-out", {});
    if (signedIn) await store.publish(ACCOUNTS);
    return response;
  });

  for (const [path, action] of Object.entries(GUARDED)) {
    routes.post(path, async (context) => {
      const body = await bodyOf(context);
      const cookies = context.req.header("cookie") ?? "";
      const signedIn = await userOfSession(store, cookies);
      const email = path === "/sign-in/email" ? String(body.email).trim().toLowerCase() : undefined;
      const known = email === undefined ? signedIn !== null : isKnownBrowser(store, cookies, email);
      // A sign-in that awaits its code has only cookies to go by. Better Auth locks its account after ten wrong codes.
      const account = email ?? signedIn?.email ?? cookies;
      const succeeded = await countAttempt(store, account, known ? "known" : callerOf(context));
      const check = () => forward(context, path, { ...body, email, revokeOtherSessions: true });
      const response = await (path === "/two-factor/verify-totp" ? onlyOnce(store, String(body.code), check) : check());
      await succeeded();
      // A password that still needs its code names no user.
      const user = answer.parse(await response.clone().json()).user ?? (email ? null : signedIn);
      const done = signedIn && path === "/two-factor/verify-totp" ? "switchOnTwoFactor" : action;
      if (user && done) await recordInAudit(store, { kind: "person", id: user.id, name: user.name }, done);
      // Other sessions may have ended, and their open pages must hear of it.
      if (signedIn) await store.publish(ACCOUNTS);
      return email ? fromKnownBrowser(response, email) : response;
    });
  }

  function fromKnownBrowser(response: Response, email: string): Response {
    response.headers.append("set-cookie", knownBrowserCookie(store, email));
    return response;
  }

  /** The origin has been checked, so Better Auth hears our own, whichever of our names the person used. */
  async function forward({ req }: Context<ApiEnv>, path: string, body: object): Promise<Response> {
    const { url } = store.config;
    const headers = { origin: url, cookie: req.header("cookie") ?? "", "content-type": "application/json" };
    const request = new Request(`${url}/api/auth${path}`, { method: "POST", headers, body: JSON.stringify(body) });
    const response = await (await authFor(store)).handler(request).catch((cause) => {
      throw path.startsWith("/two-factor/verify") ? codeUnchecked(cause) : cause;
    });
    if (response.ok) return response;
    throw signInError(path, answer.safeParse(await response.json().catch(() => null)).data?.code, response.status);
  }

  return routes;
}

/** Better Auth would accept an authenticator's code again for as long as it is valid. */
async function onlyOnce(store: Store, code: string, check: () => Promise<Response>): Promise<Response> {
  const putBack = await takeCode(store, code);
  if (!putBack) throw new SortroomError("invalid", CODE_USED);
  try {
    return await check();
  } catch (error) {
    await putBack();
    throw error;
  }
}
