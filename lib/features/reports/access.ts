import { z } from "zod";
import { isReal } from "#core/mailboxes/real-mailboxes.ts";
import { type Mailbox, mailboxes } from "#core/mailboxes/schema.ts";
import { type Call, visibleTo } from "#core/operations/operation.ts";
import { requireFlow } from "#features/flows/operations/access.ts";
import { notFound } from "#platform/base/errors.ts";

export const period = { days: z.coerce.number().int().min(1).max(731).default(30), mailboxId: z.string().optional() };

/** The one mailbox that is named, or else every real one that the caller sees. Sample mail counts only when asked for. */
export async function mailboxesInView(call: Call, mailboxId?: string): Promise<Mailbox[]> {
  const visible = await visibleMailboxes(call);
  const chosen = visible.filter((mailbox) => (mailboxId ? mailbox.id === mailboxId : isReal(mailbox)));
  if (mailboxId && chosen.length === 0) throw notFound("mailbox");
  return chosen;
}

export async function visibleMailboxes({ store, actor }: Call): Promise<Mailbox[]> {
  return store.db.select().from(mailboxes).where(visibleTo(actor, mailboxes.id)).orderBy(mailboxes.id);
}

/** Sharing a flow shows its steps to everybody, but its cases and promotions only to the mailboxes that use it. */
export async function requireOwnFlow(call: Call, id: string, purpose: "read" | "change" = "read"): Promise<void> {
  const { changeable, mailboxes: served } = await requireFlow(call, id, purpose);
  if (!changeable && served.length === 0) throw notFound("flow");
}
