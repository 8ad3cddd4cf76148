import { eq } from "drizzle-orm";
import { z } from "zod";
import type { Actor } from "../../auth/actor.ts";
import { notFound, SortroomError } from "../../base/errors.ts";
import { among } from "../../db/query.ts";
import { flows } from "../../db/schema/flows.ts";
import { httpSecrets, lookupTables } from "../../db/schema/lookups.ts";
import { mailboxes } from "../../db/schema/mailboxes.ts";
import { files } from "../../db/schema/system.ts";
import type { Store } from "../../db/store.ts";
import type { Resources } from "../../flow/check.ts";
import { type Flow, flowOutline } from "../../flow/flow.ts";
import { MAX_FLOW_BYTES, nestsTooDeep } from "../../flow/read-flow.ts";
import { currentChoice } from "../../models/models.ts";
import type { Call } from "../operation.ts";

/** A draft need not be valid, only shaped like a flow. */
export const draftDefinition = flowOutline.refine(
  (flow) => !nestsTooDeep(flow) && JSON.stringify(flow).length <= MAX_FLOW_BYTES,
  "The flow is over 2 MB, or nested too deeply",
);

export const flowId = { id: z.string() };

export function maySee({ mailboxIds }: Actor, mailbox: { id: string }): boolean {
  return mailboxIds?.includes(mailbox.id) ?? true;
}

/** A flow shows to whoever sees one of its mailboxes. To change it takes all of them, since it can forward their mail. */
export async function requireFlow({ store, actor }: Call, id: string, purpose: "read" | "change" = "read") {
  const [flow] = await store.db.select().from(flows).where(eq(flows.id, id));
  const all = await store.db.select().from(mailboxes).where(eq(mailboxes.flowId, id)).orderBy(mailboxes.id);
  const visible = all.filter((mailbox) => maySee(actor, mailbox));
  if (!flow || (all.length > 0 && visible.length === 0)) throw notFound("flow");
  if (purpose === "change" && visible.length < all.length) {
    throw new SortroomError("forbidden", {
      code: "flow-shared",
      message: "This flow also serves a mailbox that you have no access to.",
      remedy: "Ask an administrator, or work on a copy.",
    });
  }
  return { ...flow, mailboxes: visible };
}

/** The mailboxes whose mail a flow is tried on: its own, or, while it has none, all that the actor sees. */
export async function mailboxesFor(call: Call, id: string, mailboxId?: string) {
  const { mailboxes: own } = await requireFlow(call, id);
  if (own.length > 0 && !mailboxId) return own;
  const all = await call.store.db.select().from(mailboxes).orderBy(mailboxes.id);
  return all.filter((mailbox) => maySee(call.actor, mailbox) && (!mailboxId || mailbox.id === mailboxId));
}

export async function resourcesOf(store: Store, flow?: Flow): Promise<Resources> {
  const tables = await store.db.select().from(lookupTables).orderBy(lookupTables.key);
  const attached = Object.values(flow?.steps ?? {}).flatMap(({ attachments }) => attachments ?? []);
  return {
    model: (await currentChoice(store)) !== undefined,
    tables: tables.map(({ name, columns, addressColumn }) => ({ name, columns, public: addressColumn === null })),
    secrets: await store.db.select({ name: httpSecrets.name, host: httpSecrets.host }).from(httpSecrets),
    files: await store.db
      .select({ id: files.id, name: files.name, size: files.size })
      .from(files)
      .where(among(files.id, attached.map(String))),
  };
}
