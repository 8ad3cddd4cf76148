import { eq } from "drizzle-orm";
import { assignees } from "#core/conversations/assignees.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { type Actor, sees } from "#core/operations/actor.ts";
import type { Call } from "#core/operations/operation.ts";
import { flows, flowVersions } from "#core/runs/schema.ts";
import { attachmentsOf } from "#engine/flow/attachments.ts";
import type { Flow } from "#engine/flow/flow.ts";
import { sharedResources } from "#features/sharing/resources.ts";
import { among, columns } from "#platform/db/query.ts";
import { files } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { currentChoice } from "#platform/models/models.ts";
import { rightsTo, usersOf } from "./access.ts";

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
