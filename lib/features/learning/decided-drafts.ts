import { eq } from "drizzle-orm";
import { runById } from "#core/conversations/rows.ts";
import { type Draft, draftRevisions } from "#core/outbox/schema.ts";
import { verdictOn } from "#features/auto-send/evidence.ts";
import { wordsOf } from "#platform/base/text.ts";
import type { Store } from "#platform/db/store.ts";
import { recordPersonAnswer } from "./examples.ts";
import { recordPersonCheck } from "./keyword-checks.ts";
import { sortingsOf } from "./sortings.ts";

/** With fewer of its words left than this, a draft was replaced rather than touched up. */
const KEPT_WORDS = 0.5;

/**
 * Only one template, approved as it stood, vouches for the sorting: an agent or a person can answer well from a wrong
 * one. A joint or partial draft has no `templateKey`.
 */
export async function learnFromDecision(store: Store, draft: Draft): Promise<void> {
  const verdict = verdictOn(draft);
  if (!draft.templateKey || !draft.runId || !verdict) return;
  for (const sorting of await sortingsOf(store, await runById(store, draft.runId))) {
    const { reading, byKeyword } = sorting;
    if (!reading?.requests[0].category) continue;
    if (verdict === "unedited") await recordPersonAnswer(store, sorting, { reading, how: "approved" });
    if (verdict === "rejected" && byKeyword) await recordPersonCheck(store, sorting, "rejected");
    if (verdict === "edited" && byKeyword && (await wasRewritten(store, draft)))
      await recordPersonCheck(store, sorting, "rewritten");
  }
}

async function wasRewritten(store: Store, { id, text }: Draft): Promise<boolean> {
  const [first] = await store.db
    .select({ text: draftRevisions.text })
    .from(draftRevisions)
    .where(eq(draftRevisions.draftId, id))
    .orderBy(draftRevisions.revision)
    .limit(1);
  const proposed = new Set(wordsOf(first?.text ?? text));
  return proposed.intersection(new Set(wordsOf(text))).size < KEPT_WORDS * proposed.size;
}
