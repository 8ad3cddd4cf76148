import type { z } from "zod";
import { type Actor, AGENT_SCOPES, type Scope } from "../auth/actor.ts";
import { recordInAudit } from "../auth/audit.ts";
import { SortroomError } from "../base/errors.ts";
import { parseInput } from "../base/validate.ts";
import { noteCaller } from "../db/callers.ts";
import * as catalogue from "./catalogue.ts";
import type { Call, Operation } from "./operation.ts";

type Catalogue = typeof catalogue;
export type OperationName = keyof Catalogue;
export type InputOf<Name extends OperationName> = z.input<Catalogue[Name]["input"]>;
export type OutputOf<Name extends OperationName> = Awaited<ReturnType<Catalogue[Name]["run"]>>;

export const OPERATIONS: ReadonlyMap<string, Operation> = new Map(Object.entries<Operation>(catalogue));

/** The one way in for every front door: checks who is calling and what they sent, runs it, and records it. */
export async function perform<Name extends OperationName>(
  name: Name,
  input: InputOf<Name>,
  call: Call,
): Promise<OutputOf<Name>>;
export async function perform(name: string, input: unknown, call: Call): Promise<unknown>;
export async function perform(name: string, input: unknown, call: Call): Promise<unknown> {
  const operation = OPERATIONS.get(name);
  if (!operation) {
    throw new SortroomError("missing", {
      code: "unknown-operation",
      message: "There is no such operation.",
      remedy: "See /api/v1/openapi.json.",
    });
  }
  if (!mayPerform(call.actor, operation)) throw refusal(call.actor, operation.scope);
  const parsed = parseInput(operation.input, input);
  noteCaller(call.store);
  const output = await operation.run(parsed, call);
  if (operation.audit) await recordInAudit(call.store, call.actor, name, operation.audit(parsed));
  return output;
}

function mayPerform(actor: Actor, { scope, agents }: Operation): boolean {
  return (
    actor.scopes.includes(scope) &&
    (actor.kind !== "agent" || (agents === true && AGENT_SCOPES.some((one) => one === scope)))
  );
}

export function refusal(actor: Actor, scope: Scope): SortroomError {
  return new SortroomError("forbidden", {
    code: "not-allowed",
    message: `This needs the "${scope}" right, which ${actor.kind === "person" ? "your role" : "this connection"} does not have.`,
    remedy: actor.kind === "agent" ? "Ask the person to do it in Sortroom." : "Ask an administrator.",
    values: { scope },
  });
}
