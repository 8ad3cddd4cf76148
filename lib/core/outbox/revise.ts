import { isDeepStrictEqual } from "node:util";
import { applyEvent } from "#core/conversations/apply.ts";
import { ifFormatted, plainTextOf } from "#engine/mail/formatted.ts";
import type { Origin } from "#engine/steps/step.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { decide, isWriter, requireFinished, type Seen, UNDECIDED } from "./decide.ts";
import { notesOnProgramText } from "./program-notes.ts";
import { type Draft, draftRevisions } from "./schema.ts";

const CONTENT = ["to", "cc", "bcc", "subject", "text", "formatted", "signature", "attachments"] as const;

type Content = Pick<Draft, (typeof CONTENT)[number]>;

/** `formatted` sets the text too, and another `text` alone makes the draft plain. */
export type Edit = Partial<Content> & {
  /** Where words that its author put in came from, such as a snippet's values. An origin is never taken away. */
  origins?: Origin[];
  /** Its author is still writing. */
  unfinished?: boolean;
};

/** Makes a new revision, which needs its own approval. A person takes over an unfinished draft by writing on in it. */
export function reviseDraft(store: Store, seen: Seen, edit: Edit, by: Author): Promise<Draft> {
  return decide(store, seen, ["pending", "failed"], async (draft) => {
    const writing = edit.unfinished === true && by.kind === "person";
    if (!writing) requireFinished(draft, by);
    const content = edited(draft, edit);
    const reworded = content.text !== draft.text || content.subject !== draft.subject;
    const changed = CONTENT.some((part) => !isDeepStrictEqual(content[part], draft[part]));
    const changesHands = draft.unfinished !== null && !(writing && isWriter(draft, by));
    if (!changed && !changesHands) return { status: draft.status };

    await store.insertAll(draftRevisions, [{ ...draft, draftId: draft.id }]);
    // Until its first mail has left, a conversation that we begin is with whomever that mail names.
    const begins = draft.answers === "";
    if (begins) await applyEvent(store, draft, { type: "mail-begun", ...headingOf(content) });
    const helped: Origin[] = reworded && draft.notes.helped ? ["model"] : [];
    return {
      ...UNDECIDED,
      ...content,
      ...(begins && { address: content.to }),
      revision: draft.revision + 1,
      origins: [...new Set([...draft.origins, originOf(by), ...helped, ...(edit.origins ?? [])])],
      author: by,
      unfinished: writing ? (draft.unfinished ?? (draft.status === "failed" ? "failed" : "pending")) : null,
      notes: reworded && by.kind !== "person" ? notesOnProgramText(content, by, draft) : draft.notes,
    };
  });
}

export function edited(before: Content, edit: Edit): Content {
  const content = Object.fromEntries(
    CONTENT.map((part) => [part, edit[part] === undefined ? before[part] : edit[part]]),
  );
  const { text, formatted } = content as Content;
  const wording = edit.formatted
    ? { text: plainTextOf(edit.formatted), formatted: ifFormatted(edit.formatted) }
    : { formatted: text === before.text ? formatted : null };
  return { ...(content as Content), ...wording };
}

/** How the inbox lists a conversation that this mail begins. */
export function headingOf({ to, subject, text }: Pick<Draft, "to" | "subject" | "text">) {
  return { address: to, subject, snippet: clip(oneLine(text.slice(0, 300)), 160) };
}

/** Only a signed-in person's typing counts as a person's; any program's text may be a model's. */
export function originOf(author: Author): "person" | "model" {
  return author.kind === "person" ? "person" : "model";
}
