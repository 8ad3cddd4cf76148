import type { z } from "zod";
import { type Actor, ASSISTANT_SCOPES, authorOf, type Scope } from "#core/operations/actor.ts";
import { recordInAudit } from "#core/operations/audit.ts";
import { type Call, type Operation, onlyReads } from "#core/operations/operation.ts";
import { forbidden, missing } from "#platform/base/errors.ts";
import { parseInput } from "#platform/base/validate.ts";
import type { Store } from "#platform/db/store.ts";
import { portsFor } from "#server/worker/ports.ts";
import * as operations from "./all-operations.ts";

export type Caller = Omit<Call, "author" | "portsFor" | "operations">;

type Operations = typeof operations;
export type OperationName = keyof Operations;
export type InputOf<Name extends OperationName> = z.input<Operations[Name]["input"]>;
export type OutputOf<Name extends OperationName> = Awaited<ReturnType<Operations[Name]["run"]>>;

export const OPERATIONS: ReadonlyMap<string, Operation> = new Map(Object.entries<Operation>(operations));

export type Perform = (name: string, input: unknown, call: Omit<Caller, "store">) => Promise<unknown>;

const workers = new WeakMap<Store, Perform>();

/** The store for the front doors. With it they read for themselves, and have `worker` perform all else. */
export function forPages(store: Store, worker: Perform): Store {
  const pages: Store = { ...store, forPages: true };
  workers.set(pages, worker);
  return pages;
}

/** The one way in for every front door: checks who is calling and what they sent, runs it, and records it. */
export async function perform<Name extends OperationName>(
  name: Name,
  input: InputOf<Name>,
  call: Caller,
): Promise<OutputOf<Name>>;
export async function perform(name: string, input: unknown, call: Caller): Promise<unknown>;
export async function perform(name: string, input: unknown, call: Caller): Promise<unknown> {
  const operation = OPERATIONS.get(name);
  if (!operation) {
    throw missing("unknown-operation", "There is no such operation.", "See /api/v1/openapi.json.");
  }
  if (!mayPerform(call.actor, operation)) throw refusal(call.actor, operation.scope);
  const inWorker = workers.get(call.store);
  if (inWorker && (operation.inWorker || !onlyReads(operation))) return inWorker(name, input, call);
  const parsed = parseInput(operation.input, input);
  if (inWorker && (await operation.isHeavy?.(parsed, call.store))) return inWorker(name, input, call);
  const means = { author: authorOf(call.actor), portsFor: portsFor(call.store), operations: OPERATIONS };
  const output = await operation.run(parsed, { ...call, ...means });
  if (operation.audit) await recordInAudit(call.store, call.actor, name, operation.audit(parsed, output));
  return output;
}

function mayPerform(actor: Actor, { scope, assistants }: Operation): boolean {
  return (
    actor.scopes.includes(scope) &&
    (actor.kind !== "assistant" || (assistants === true && ASSISTANT_SCOPES.some((one) => one === scope)))
  );
}

export function refusal(actor: Actor, scope: Scope) {
  return forbidden(
    "not-allowed",
    `This needs the "${scope}" right, which ${actor.kind === "person" ? "your role" : "this connection"} does not have.`,
    actor.kind === "assistant" ? "Ask the person to do it in Sortroom." : "Ask an administrator.",
    { values: { scope } },
  );
}
