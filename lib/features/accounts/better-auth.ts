import type { BetterAuthPlugin } from "better-auth";
import { drizzleAdapter } from "better-auth/adapters/drizzle";
import { betterAuth } from "better-auth/minimal";
import { twoFactor } from "better-auth/plugins/two-factor";
import { log } from "#platform/base/log.ts";
import { clip } from "#platform/base/text.ts";
import { DAY, SECOND } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { PASSWORD_LENGTH } from "./passwords.ts";
import { credentials, secondFactors, sessions, users, verifications } from "./schema.ts";
import { sessionCookie } from "./sessions.ts";

/** Load this through `authFor`. The server checks origins and limits attempts before a request gets here. */
export function createAuth(store: Store, plugins: BetterAuthPlugin[] = []) {
  const cookie = sessionCookie(store);
  return betterAuth({
    appName: "Sortroom",
    baseURL: store.config.url,
    secret: cookie.secret,
    telemetry: { enabled: false },
    logger: {
      level: "error",
      log: (_level, message, error) => log.warn({ error, reason: withoutAddresses(message) }, "sign-in failed"),
    },
    // "sqlite" stores lists and objects as text, which suits both databases.
    database: drizzleAdapter(store.db, {
      provider: "sqlite",
      schema: {
        user: users,
        session: sessions,
        account: credentials,
        verification: verifications,
        twoFactor: secondFactors,
      },
    }),
    emailAndPassword: {
      enabled: true,
      disableSignUp: true,
      minPasswordLength: PASSWORD_LENGTH.least,
      maxPasswordLength: PASSWORD_LENGTH.most,
    },
    session: { expiresIn: (30 * DAY) / SECOND, disableSessionRefresh: true },
    rateLimit: { enabled: false },
    // Left to itself it prints unexpected errors whole, with their queries.
    onAPIError: { errorURL: "/sign-in", throw: true },
    // The identity provider's tokens are never used, so they are not kept.
    account: { updateAccountOnSignIn: false },
    databaseHooks: {
      account: {
        create: { before: async () => ({ data: { accessToken: null, refreshToken: null, idToken: null } }) },
      },
    },
    advanced: {
      cookiePrefix: cookie.prefix,
      useSecureCookies: cookie.secure,
      ipAddress: { disableIpTracking: true },
    },
    plugins: [twoFactor({ issuer: "Sortroom" }), ...plugins],
  });
}

/** Its messages are mostly fixed text, which is all that tells why an identity provider was refused. */
function withoutAddresses(message: unknown): string | undefined {
  return typeof message === "string" ? clip(message, 200).replace(/\S*@\S*/g, "…") : undefined;
}
