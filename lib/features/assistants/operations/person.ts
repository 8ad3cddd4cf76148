import type { Actor } from "#core/operations/actor.ts";
import { SortroomError } from "#platform/base/errors.ts";

/** No token can stand in for a person's consent. Returns the person's id. */
export function requirePerson({ kind, id }: Actor): string {
  if (kind === "person") return id;
  throw new SortroomError("forbidden", {
    code: "consent-needs-person",
    message: "Only a signed-in person can connect an assistant.",
    remedy: "Open the address in a browser and sign in.",
  });
}
