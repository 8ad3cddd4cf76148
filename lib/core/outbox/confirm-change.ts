import { findDraft } from "#core/conversations/rows.ts";
import type { Change } from "#engine/steps/change.ts";
import { nested } from "#engine/steps/with-values.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { originOf } from "./revise.ts";
import type { Draft, DraftStatus } from "./schema.ts";

/** A request that changes something may also have been done by hand, or by an earlier one. */
export function confirmableFrom({ notes }: Draft): DraftStatus[] {
  return notes.change ? ["unknown", "failed", "pending"] : ["unknown"];
}

/** What a draft keeps when somebody says that it is done: the values that they gave, or else its twin's answer. */
export async function confirmed(store: Store, draft: Draft, by: Author, given: Record<string, string> = {}) {
  const { change } = draft.notes;
  if (!change) return {};
  const values = Object.keys(change.needs ?? {}).flatMap((path): [string[], string][] => {
    const value = Object.hasOwn(given, path) && given[path]?.trim();
    return value ? [[path ? path.split(".") : [], value]] : [];
  });
  const twin = change.repeats ? await findDraft(store, change.repeats) : undefined;
  const earlier = twin?.status === "sent" ? twin.notes.change : undefined;
  // What came with a failure is not the answer to something done.
  const result: Partial<Change> =
    values.length > 0
      ? { answer: undefined, told: { value: nested(values), origin: originOf(by) } }
      : { answer: earlier?.answer, told: earlier?.told, doubt: change.doubt ?? earlier?.doubt };
  const notes = { ...draft.notes, change: { ...change, ...result } };
  return { notes, sentAt: draft.sentAt ?? Date.now(), automatic: false };
}
