import { createHash } from "node:crypto";
import { eq } from "drizzle-orm";
import { messages } from "#core/conversations/schema.ts";
import { MOST_DRAFTS, saveDraft } from "#features/knowledge/drafts.ts";
import { knowledgeDrafts } from "#features/knowledge/schema.ts";
import { wordsOf } from "#platform/base/text.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import type { GeneralAnswer } from "./general-answers.ts";
import { offeredAnswers } from "./schema.ts";

/** As many as a person will read in one sitting. Asking again brings the next. */
const MOST_AT_ONCE = 30;

const hashOf = (wording: string) => createHash("sha256").update(wordsOf(wording).join(" ")).digest("base64url");

/** Saves as knowledge drafts the answers that were never proposed. `left` of them found no room. */
export function offerAnswers(store: Store, mailboxId: string, answers: GeneralAnswer<{ messageId: string }>[]) {
  // Erasure takes the mailbox's lock too.
  return store.transaction(async () => {
    const earlier = await store.db.select().from(offeredAnswers).where(eq(offeredAnswers.mailboxId, mailboxId));
    const known = new Set(earlier.flatMap(({ messageIds, wordings }) => [...messageIds, ...wordings]));
    const waiting = await store.db.select({ id: knowledgeDrafts.id }).from(knowledgeDrafts);
    const room = Math.min(MOST_AT_ONCE, MOST_DRAFTS - waiting.length);
    const counts = { proposed: 0, left: 0 };
    for (const { question, wordings, exchanges } of answers) {
      const [messageIds, hashes] = [exchanges.map(({ messageId }) => messageId), wordings.map(hashOf)];
      const seen = messageIds.filter((id) => known.has(id));
      // More history can make another wording the commonest, so an answer is also known by its mails.
      const isOld = hashes.some((hash) => known.has(hash)) || seen.length >= Math.min(3, messageIds.length / 2);
      if (isOld || !(await areStored(store, messageIds))) continue;
      for (const hash of hashes) known.add(hash);
      if (counts.proposed >= room) {
        counts.left++;
        continue;
      }
      // A draft replaces its author's earlier one of that title, so each answer is its own author.
      const author = { kind: "flow" as const, id: `sent:${mailboxId}:${hashes[0]}`, name: "Sortroom" };
      const note = { title: question, text: wordings.join("\n\n"), mailboxIds: [mailboxId] };
      const { id } = await saveDraft(store, note, author);
      await store.db.insert(offeredAnswers).values({ draftId: id, mailboxId, messageIds, wordings: hashes });
      counts.proposed++;
    }
    return counts;
  }, mailboxId);
}

async function areStored(store: Store, ids: string[]): Promise<boolean> {
  return (
    (await store.db.select({ id: messages.id }).from(messages).where(among(messages.id, ids))).length === ids.length
  );
}

/** Takes back the waiting drafts that drew on mail which is being erased. They can be proposed again from the rest. */
export async function withdrawAnswers(store: Store, erased: string[]): Promise<void> {
  const gone = new Set(erased);
  for (const { draftId, messageIds } of await store.db.select().from(offeredAnswers)) {
    const kept = messageIds.filter((id) => !gone.has(id));
    if (kept.length === messageIds.length) continue;
    const [waited] = await store.db.delete(knowledgeDrafts).where(eq(knowledgeDrafts.id, draftId)).returning();
    const itself = eq(offeredAnswers.draftId, draftId);
    if (waited) await store.db.delete(offeredAnswers).where(itself);
    else await store.db.update(offeredAnswers).set({ messageIds: kept }).where(itself);
    await store.publish("progress", "knowledge");
  }
}
