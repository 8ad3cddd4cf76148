import type { HttpBindings } from "@hono/node-server";
import type { Actor } from "#core/operations/actor.ts";

/** What Hono's handlers can reach. `actor` is set on every route past the sign-in check. */
export interface ApiEnv {
  Bindings: HttpBindings;
  Variables: { actor: Actor };
}
