import { and, type Column, eq, isNull, or, type SQL } from "drizzle-orm";
import type { Actor } from "#core/operations/actor.ts";
import { type Call, visibleTo } from "#core/operations/operation.ts";
import { requireOwnFlow } from "#features/flows/operations/access.ts";
import { notFound } from "#platform/base/errors.ts";
import { evalCases, evalRuns } from "../schema.ts";

/** A case from a file belongs to no mailbox, and shows to whoever sees its flow. */
export function visibleCases(actor: Actor, mailboxId: Column): SQL | undefined {
  return actor.mailboxIds ? or(isNull(mailboxId), visibleTo(actor, mailboxId)) : undefined;
}

export async function requireCase(call: Call, id: string, purpose: "read" | "change" = "read") {
  const [found] = await call.store.db
    .select()
    .from(evalCases)
    .where(and(eq(evalCases.id, id), visibleCases(call.actor, evalCases.mailboxId)));
  if (!found) throw notFound("case");
  // One from a file serves every mailbox of its flow.
  await requireOwnFlow(call, found.flowId, found.mailboxId ? "read" : purpose);
  return found;
}

export async function requireEval(call: Call, id: string, purpose: "read" | "change" = "read") {
  const [run] = await call.store.db.select().from(evalRuns).where(eq(evalRuns.id, id));
  if (!run) throw notFound("evaluation");
  await requireOwnFlow(call, run.flowId, purpose);
  return run;
}
