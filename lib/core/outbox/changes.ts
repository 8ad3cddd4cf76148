import { and, desc, eq, inArray } from "drizzle-orm";
import { applyEvent } from "#core/conversations/apply.ts";
import type { Problem } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import { type Draft, drafts, UNSENT } from "./schema.ts";

/**
 * A run begins anew whenever they write again, and comes to the same request. The new draft takes the place of one
 * that has not left, and waits for a person if one has.
 */
export async function withoutRepeating(store: Store, draft: Draft, sameBatch: Draft[]): Promise<Draft> {
  const { change } = draft.notes;
  if (!change) return draft;
  const earlier = await store.db
    .select()
    .from(drafts)
    .where(and(eq(drafts.address, draft.address), eq(drafts.mailboxId, draft.mailboxId), eq(drafts.kind, "webhook")))
    .orderBy(desc(drafts.id));
  const isSame = ({ to, text }: Draft) => to === draft.to && text === draft.text;
  const isSameStep = ({ runId, step }: Draft) => runId !== draft.runId && step === draft.step;
  const isRerun = (one: Draft) => one.conversationId === draft.conversationId && isSameStep(one);
  // Its text may hold the mail's words, which differ from run to run.
  const isAlike = ({ to, notes }: Draft) => change.once && to === draft.to && notes.change?.about === change.about;
  const isTwin = (one: Draft) => isSame(one) || (isAlike(one) && (change.namesThing ? isSameStep(one) : isRerun(one)));
  // No run waits for the earlier one's answer any more.
  const isNeeded = Object.keys(change.needs ?? {}).length > 0;
  const replaced = earlier.filter((one) => isRerun(one) && (isNeeded || isSame(one)) && UNSENT.includes(one.status));
  for (const { id } of replaced)
    await store.db
      .update(drafts)
      .set({ status: "stale", problem: REPLACED })
      .where(and(eq(drafts.id, id), inArray(drafts.status, UNSENT)));
  await applyEvent(store, replaced, { type: "draft-changed" });

  const standing = [...earlier, ...sameBatch.filter(({ address }) => address === draft.address)].filter(
    (one) => isTwin(one) && !replaced.includes(one),
  );
  const twin = standing.find(({ status, sentAt }) => sentAt !== null || status === "approved" || status === "pending");
  if (!twin) return draft;
  const notes = { ...draft.notes, change: { ...change, repeats: twin.id } };
  return { ...draft, status: "pending", automatic: false, sendAt: null, problem: REPEATED, notes };
}

const REPLACED: Problem = {
  code: "stale-request-replaced",
  message: "The flow ran again, and made this request anew.",
  remedy: "See the newer one.",
};
const REPEATED: Problem = {
  code: "hold-request-repeated",
  message: "Such a request has been made for this customer before, and may have been carried out.",
  remedy: "Approve it only if it is to be done a second time. Otherwise say that it is already done.",
};
