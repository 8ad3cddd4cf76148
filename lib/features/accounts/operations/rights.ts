import type { Actor, Scope } from "#core/operations/actor.ts";
import { forbidden } from "#platform/base/errors.ts";

/** Nobody hands out more than they hold, or a token that may not approve could make itself an account that may. */
export function requireRights(actor: Actor, scopes: readonly Scope[]): void {
  const scope = scopes.find((wanted) => wanted !== "account" && !actor.scopes.includes(wanted));
  if (!scope) return;
  throw forbidden(
    "beyond-own-rights",
    `This would hand out the "${scope}" right, which you do not have here.`,
    "Ask an administrator to do it in the browser.",
    { values: { scope } },
  );
}
