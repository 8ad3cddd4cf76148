import { isDeepStrictEqual } from "node:util";
import { applyPatch, structuredPatch } from "diff";
import { eq } from "drizzle-orm";
import { notFound, overLimit } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { changeKnowledge, type DocumentChange, documentById, saveDocument } from "./documents.ts";
import type { Passage } from "./passages.ts";
import { knowledgeError } from "./problems.ts";
import { type KnowledgeDocument, type KnowledgeDraft, knowledgeDrafts } from "./schema.ts";

export const MOST_DRAFTS = 100;
const MOST_CHANGED_LINES = 2000;

/** Keeps a proposal for review. It replaces the same author's earlier one for that note, and nobody else's. */
export function saveDraft(store: Store, { edits, title, text, mailboxIds = null }: DocumentChange, author: Author) {
  return changeKnowledge(store, async (): Promise<KnowledgeDraft> => {
    const current = edits && (await documentById(store, edits.id));
    if (current && current.revision !== edits.revision)
      throw knowledgeError("knowledge-changed", { name: current.title });
    const documentId = current?.id ?? null;
    const base = current ? { title: current.title, text: current.text } : null;
    const waiting = await store.db.select().from(knowledgeDrafts);
    const earlier = waiting.find(
      (draft) => draft.author.id === author.id && draft.documentId === documentId && (current || draft.title === title),
    );
    const same = earlier?.title === title && earlier.text === text && earlier.base?.text === base?.text;
    if (same && isDeepStrictEqual(earlier.mailboxIds, mailboxIds)) return earlier;
    if (earlier) await takeDraft(store, earlier.id);
    else if (waiting.length >= MOST_DRAFTS) throw tooManyDrafts();
    const draft = { id: newId(), documentId, title, text, base, mailboxIds, author, createdAt: Date.now() };
    await store.db.insert(knowledgeDrafts).values(draft);
    return draft;
  });
}

/** `revision` is that of the document that the draft was compared with, if it changes one. */
export function acceptDraft(store: Store, id: string, revision: number | undefined, reviewer: Author) {
  return changeKnowledge(store, async (): Promise<KnowledgeDocument> => {
    const draft = await takeDraft(store, id);
    const current = draft.documentId ? await documentById(store, draft.documentId) : undefined;
    const result = resultOf(draft, current);
    if (!result) throw knowledgeError("knowledge-changed", { name: draft.title });
    const edits = current && { id: current.id, revision: revision ?? 0 };
    return saveDocument(store, { ...result, edits, mailboxIds: (current ?? draft).mailboxIds }, reviewer);
  });
}

export function takeDraft(store: Store, id: string): Promise<KnowledgeDraft> {
  return changeKnowledge(store, async () => {
    const [draft] = await store.db.delete(knowledgeDrafts).where(eq(knowledgeDrafts.id, id)).returning();
    if (!draft) throw notFound("draft");
    return draft;
  });
}

/** The draft's changes on top of what people have changed since. Undefined where the two collide. */
export function resultOf({ title, text, base }: KnowledgeDraft, current: Passage | undefined): Passage | undefined {
  if (!base || !current) return { title, text };
  const keptTitle = current.title === base.title ? title : current.title;
  if (current.text === base.text) return { title: keptTitle, text };
  const patch = structuredPatch("", "", `${base.text}\n`, `${text}\n`, "", "", {
    context: 1,
    maxEditLength: MOST_CHANGED_LINES,
  });
  const merged = patch && applyPatch(`${current.text}\n`, patch);
  return merged ? { title: keptTitle, text: merged.trimEnd() } : undefined;
}

function tooManyDrafts() {
  return overLimit(
    "too-many-knowledge-drafts",
    `${MOST_DRAFTS} drafts are already waiting for review.`,
    "Ask a person to accept or dismiss them under Knowledge.",
  );
}
