import type { Actor } from "#core/operations/actor.ts";
import { unauthenticated } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import { actorOfUser, userOfSession } from "./sessions.ts";
import { actorOfToken } from "./tokens.ts";

export type RequestHeaders = Pick<Headers, "get">;

/** Who sent a request: the bearer of a token, or else the person whose session cookie it carries. */
export async function identify(store: Store, headers: RequestHeaders): Promise<Actor> {
  // Other schemes are left alone, because a proxy in front may ask for its own Basic password.
  const bearer = headers.get("authorization")?.match(/^Bearer +(.+)$/i)?.[1];
  if (bearer) {
    const actor = await actorOfToken(store, bearer);
    if (actor) return actor;
    throw unauthenticated(
      "bad-token",
      "This token is unknown, expired or revoked.",
      "Make a new one under Settings, Your account.",
    );
  }
  const user = await userOfSession(store, headers.get("cookie"));
  if (user) return actorOfUser(user);
  throw unauthenticated(
    "signed-out",
    "You are not signed in.",
    'Sign in, or send an API token as "Authorization: Bearer TOKEN".',
  );
}
