import { notFound } from "../../base/errors.ts";
import { type Mailbox, mailboxes } from "../../db/schema/mailboxes.ts";
import { type Call, visibleTo } from "../operation.ts";

/** The one mailbox that is named, or else every real one that the caller sees. Sample mail counts only when asked for. */
export async function mailboxesInView({ store, actor }: Call, mailboxId?: string): Promise<Mailbox[]> {
  const visible = await store.db.select().from(mailboxes).where(visibleTo(actor, mailboxes.id)).orderBy(mailboxes.id);
  const chosen = visible.filter(({ id, source }) => (mailboxId ? id === mailboxId : source !== "sample"));
  if (mailboxId && chosen.length === 0) throw notFound("mailbox");
  return chosen;
}
