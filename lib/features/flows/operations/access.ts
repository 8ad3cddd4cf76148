import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { assignees } from "#core/conversations/assignees.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { type Actor, sees } from "#core/operations/actor.ts";
import { type Call, visibleMailbox, visibleTo } from "#core/operations/operation.ts";
import { flows, flowVersions } from "#core/runs/schema.ts";
import { attachmentsOf } from "#engine/flow/attachments.ts";
import { type Flow, flowInFile } from "#engine/flow/flow.ts";
import { MAX_FLOW_BYTES, nestsTooDeep } from "#engine/flow/read-flow.ts";
import { sharedResources } from "#features/sharing/resources.ts";
import { forbidden, notFound } from "#platform/base/errors.ts";
import { among, columns } from "#platform/db/query.ts";
import { files } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { currentChoice } from "#platform/models/models.ts";

/** A draft need not be valid, only shaped like a flow. */
export const draftDefinition = flowInFile.refine(
  (flow) => !nestsTooDeep(flow) && JSON.stringify(flow).length <= MAX_FLOW_BYTES,
  "The flow is over 2 MB, or nested too deeply",
);

export const flowId = { id: z.string() };

/** Of a version or a revision. */
export const number = z.coerce.number().int().min(1);

export function maySee({ mailboxIds }: Actor, mailbox: { id: string }): boolean {
  return mailboxIds?.includes(mailbox.id) ?? true;
}

/**
 * A flow shows to whoever sees a mailbox that uses it, and a shared one to everybody. To change it takes all of its
 * mailboxes, since it can forward their mail.
 */
export function rightsTo(actor: Actor, { homeMailboxIds, shared }: Ownership, users: { id: string }[]) {
  const home = shared || users.length === 0 ? homeMailboxIds : [];
  const owners = home && [...users, ...home.map((id) => ({ id }))];
  const changeable = !actor.mailboxIds || Boolean(owners?.length && owners.every((one) => maySee(actor, one)));
  return { changeable, readable: changeable || shared || users.some((one) => maySee(actor, one)) };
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
  return readable ? { ...flow, changeable, mailboxes: users.filter((one) => maySee(actor, one)) } : undefined;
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

function usersOf(store: Store, id: string) {
  return store.db.select().from(mailboxes).where(eq(mailboxes.flowId, id)).orderBy(mailboxes.id);
}

/** The mailboxes whose mail a flow is tried on: the one named, its own, or, while it has none, all that the actor sees. */
export async function mailboxesFor(call: Call, id: string, mailboxId?: string) {
  const { mailboxes: own } = await requireFlow(call, id);
  if (mailboxId) return [await visibleMailbox(call, mailboxId)];
  if (own.length > 0) return own;
  return call.store.db.select().from(mailboxes).where(visibleTo(call.actor, mailboxes.id)).orderBy(mailboxes.id);
}

/** What a definition can use, as the draft of the flow `id` or as a new flow. */
export async function resourcesOf({ store, actor }: Call, flow?: Flow, id?: string) {
  const mailboxIds = id ? (await usersOf(store, id)).map((mailbox) => mailbox.id) : [];
  const attached = flow ? attachmentsOf(flow).map((file) => file.id) : [];
  return {
    model: (await currentChoice(store)) !== undefined,
    ...(await sharedResources(store, mailboxIds, actor.mailboxIds)),
    own: id ? { id, takesMail: mailboxIds.length > 0 } : undefined,
    flows: (await publishedFlows(store, actor)).filter((other) => other.id !== id),
    people: actor.scopes.includes("design")
      ? await peopleFor(store, mailboxIds.length > 0 ? mailboxIds : actor.mailboxIds)
      : undefined,
    files: await store.db
      .select(columns(files, "id", "name", "size"))
      .from(files)
      .where(among(files.id, attached)),
  };
}

async function publishedFlows({ db }: Store, actor: Actor) {
  const all = await db
    .select({ ...columns(flows, "id", "name", "shared", "homeMailboxIds"), version: flowVersions.number })
    .from(flows)
    .innerJoin(flowVersions, eq(flowVersions.id, flows.publishedVersionId))
    .orderBy(flows.id);
  const users = Map.groupBy(await db.select(columns(mailboxes, "id", "flowId")).from(mailboxes), (one) => one.flowId);
  return all
    .filter((flow) => rightsTo(actor, flow, users.get(flow.id) ?? []).readable)
    .map(({ id, name, version }) => ({ id, name, version }));
}

async function peopleFor(store: Call["store"], mailboxIds: string[] | null) {
  return (await assignees(store))
    .filter((person) => mailboxIds?.some((id) => sees(person, id)) ?? true)
    .map(({ name, email }) => ({ name, email: email.toLowerCase() }));
}
