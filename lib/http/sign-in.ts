import { type Context, Hono } from "hono";
import { z } from "zod";
import { countAttempt } from "../auth/attempts.ts";
import { recordInAudit } from "../auth/audit.ts";
import { authFor } from "../auth/auth.ts";
import { join, joining } from "../auth/join.ts";
import { actorOfUser, userOfSession } from "../auth/sessions.ts";
import { takeCode } from "../auth/used-codes.ts";
import { SortroomError } from "../base/errors.ts";
import { parseInput } from "../base/validate.ts";
import type { Store } from "../db/store.ts";
import { clientAddressReader } from "./client-address.ts";
import type { ApiEnv } from "./env.ts";
import { bodyOf, limitBody } from "./input.ts";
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
  const clientAddress = clientAddressReader(store.config.env);
  const routes = new Hono<ApiEnv>();
  routes.use(limitBody(16));
  routes.route("/", singleSignOnRoutes(store));

  routes.post("/join", async (context) => {
    const form = parseInput(joining, await bodyOf(context));
    const { user, purpose } = await join(store, form);
    await recordInAudit(store, actorOfUser(user), purpose === "recover" ? "changePassword" : "join");
    return forward(context, "/sign-in/email", { email: user.email, password: form.password });
  });

  routes.post("/sign-out", (context) => forward(context, "/sign-out", {}));

  for (const [path, action] of Object.entries(GUARDED)) {
    routes.post(path, async (context) => {
      const { req, env } = context;
      const body = await bodyOf(context);
      const signedIn = await userOfSession(store, req.header("cookie"));
      const email = path === "/sign-in/email" ? String(body.email).trim().toLowerCase() : undefined;
      const client = clientAddress(env?.incoming.socket.remoteAddress, req.header("x-forwarded-for"));
      // Better Auth itself locks an account after ten wrong codes at sign-in.
      const succeeded = await countAttempt(store, email ?? signedIn?.email ?? client, client);
      const check = () => forward(context, path, { ...body, email, revokeOtherSessions: true });
      const response = await (path === "/two-factor/verify-totp" ? onlyOnce(store, String(body.code), check) : check());
      await succeeded();
      // A password that still needs its code names no user.
      const user = answer.parse(await response.clone().json()).user ?? (email ? null : signedIn);
      const done = signedIn && path === "/two-factor/verify-totp" ? "switchOnTwoFactor" : action;
      if (user && done) await recordInAudit(store, { kind: "person", id: user.id, name: user.name }, done);
      return response;
    });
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
