import { Hono } from "hono";
import { authFor } from "../auth/auth.ts";
import { join, joining } from "../auth/join.ts";
import type { Store } from "../db/store.ts";
import type { ApiEnv } from "./env.ts";
import { bodyOf } from "./input.ts";

export function signInRoutes(store: Store) {
  const routes = new Hono<ApiEnv>();
  routes.post("/join", async (context) => {
    const form = joining.parse(await bodyOf(context));
    const { user } = await join(store, form);
    const body = { email: user.email, password: form.password };
    return (await authFor(store)).api.signInEmail({ body, asResponse: true });
  });
  routes.on("POST", ["/sign-in/email", "/sign-out"], async ({ req }) => (await authFor(store)).handler(req.raw));
  return routes;
}
