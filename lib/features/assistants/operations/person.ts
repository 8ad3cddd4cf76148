import type { Actor } from "#core/operations/actor.ts";
import { forbidden } from "#platform/base/errors.ts";

/** No token can stand in for a person's consent. Returns the person's id. */
export function requirePerson({ kind, id }: Actor): string {
  if (kind === "person") return id;
  throw forbidden(
    "consent-needs-person",
    "Only a signed-in person can connect an assistant.",
    "Open the address in a browser and sign in.",
  );
}
