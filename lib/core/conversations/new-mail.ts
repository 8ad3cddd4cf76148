import { type Edit, headingOf } from "#core/outbox/revise.ts";
import type { Draft } from "#core/outbox/schema.ts";
import { newId } from "#platform/base/id.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { storeConversations } from "./apply.ts";
import { startReply } from "./by-hand.ts";

/** Begins a conversation with a draft. `linkedTo` is the conversation that it is about, where people then find it. */
export function startNewMail(
  store: Store,
  { mailboxId, linkedTo }: { mailboxId: string; linkedTo?: string },
  edit: Edit & Pick<Draft, "to" | "subject">,
  author: Author,
): Promise<Draft> {
  return store.transaction(async () => {
    const [id, now] = [newId(), Date.now()];
    const heading = headingOf({ ...edit, text: edit.text ?? "" });
    const standing = { kind: "live", place: "approval", waitingSince: now, lastMessageAt: now } as const;
    const conversation = { id, mailboxId, linkedTo, name: "", unanswered: [], ...heading, ...standing };
    await storeConversations(store, [{ conversation, isNew: true }]);
    return startReply(store, { id }, edit, author);
  }, mailboxId);
}
