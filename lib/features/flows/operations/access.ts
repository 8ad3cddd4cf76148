import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { type Actor, sees } from "#core/operations/actor.ts";
import { type Call, visibleMailbox, visibleMailboxes } from "#core/operations/operation.ts";
import { flows } from "#core/runs/schema.ts";
import { flowInFile } from "#engine/flow/flow.ts";
import { MAX_FLOW_BYTES, nestsTooDeep } from "#engine/flow/read-flow.ts";
import { forbidden, notFound } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";

/** A draft need not be valid, only shaped like a flow. */
export const draftDefinition = flowInFile.refine(
  (flow) => !nestsTooDeep(flow) && JSON.stringify(flow).length <= MAX_FLOW_BYTES,
  "The flow is over 2 MB, or nested too deeply",
);

export const flowId = { id: z.string() };

/** Of a version or a revision. */
export const number = z.coerce.number().int().min(1);

/**
 * A flow shows to whoever sees a mailbox that uses it, and a shared one to everybody. To change it takes all of its
 * mailboxes, since it can forward their mail.
 */
export function rightsTo(actor: Actor, { homeMailboxIds, shared }: Ownership, users: { id: string }[]) {
  const home = shared || users.length === 0 ? homeMailboxIds : [];
  const owners = home && [...users, ...home.map((id) => ({ id }))];
  const changeable = !actor.mailboxIds || Boolean(owners?.length && owners.every((one) => sees(actor, one.id)));
  return { changeable, readable: changeable || shared || users.some((one) => sees(actor, one.id)) };
}

type Ownership = Pick<typeof flows.$inferSelect, "homeMailboxIds" | "shared">;

export async function requireFlow(call: Call, id: string, purpose: "read" | "change" = "read") {
  const flow = await readableFlow(call, id);
  if (!flow) throw notFound("flow");
  if (purpose === "read" || flow.changeable) return flow;
  throw forbidden(
    "flow-shared",
    "This flow belongs to a mailbox that you have no access to.",
    "Ask an administrator, or work on a copy.",
  );
}

/** Its `mailboxes` are those that use it and that the actor sees. */
export async function readableFlow({ store, actor }: Call, id: string) {
  const [flow] = await store.db.select().from(flows).where(eq(flows.id, id));
  if (!flow) return undefined;
  const users = await usersOf(store, id);
  const { readable, changeable } = rightsTo(actor, flow, users);
  return readable ? { ...flow, changeable, mailboxes: users.filter((one) => sees(actor, one.id)) } : undefined;
}

/**
 * Call it once a mailbox has taken or left these flows, so that a flow stays with the last mailbox that used it.
 * Borrowing a shared flow does not make it one's own.
 */
export async function rehomeFlows(store: Store, mailboxId: string, ids: (string | null)[]): Promise<void> {
  for (const id of ids.flatMap((one) => one ?? [])) {
    const users = (await usersOf(store, id)).map((mailbox) => mailbox.id);
    await store.db
      .update(flows)
      .set({ homeMailboxIds: users.length > 0 ? users : [mailboxId] })
      .where(and(eq(flows.id, id), eq(flows.shared, false)));
  }
}

export function usersOf(store: Store, id: string) {
  return store.db.select().from(mailboxes).where(eq(mailboxes.flowId, id)).orderBy(mailboxes.id);
}

/** The mailboxes whose mail a flow is tried on: the one named, its own, or, while it has none, all that the actor sees. */
export async function mailboxesFor(call: Call, id: string, mailboxId?: string) {
  const { mailboxes: own } = await requireFlow(call, id);
  if (mailboxId) return [await visibleMailbox(call, mailboxId)];
  return own.length > 0 ? own : visibleMailboxes(call);
}

/** Sharing a flow shows its steps to everybody, but its cases and promotions only to the mailboxes that use it. */
export async function requireOwnFlow(call: Call, id: string, purpose: "read" | "change" = "read"): Promise<void> {
  const { changeable, mailboxes: served } = await requireFlow(call, id, purpose);
  if (!changeable && served.length === 0) throw notFound("flow");
}
