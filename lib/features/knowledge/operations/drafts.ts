import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { byId, type Call, defineOperation } from "#core/operations/operation.ts";
import { requireOwn } from "#features/sharing/choice.ts";
import { servesAny } from "#platform/base/sharing.ts";
import { clip } from "#platform/base/text.ts";
import { servingAny } from "#platform/db/sharing.ts";
import { documentById } from "../documents.ts";
import { acceptDraft, resultOf, saveDraft, takeDraft } from "../drafts.ts";
import { knowledgeDocuments, knowledgeDrafts } from "../schema.ts";
import { changeOf, noteInput } from "./note.ts";

/** As much as a person can be expected to review. */
const LONGEST_DRAFT = 50_000;

export const saveKnowledgeDraft = defineOperation({
  title: "Knowledge proposed",
  summary:
    "Proposes a note, or a note's whole new text (give its id and revision). Confirms a stored draft, unused until a person accepts it.",
  scope: "design",
  route: "POST /knowledge-drafts",
  assistants: true,
  largeBody: true,
  input: noteInput(LONGEST_DRAFT),
  audit: ({ id, title }) => ({ id, title }),
  async run(note, call) {
    const { store, author } = call;
    const change = await changeOf(call, note);
    const link = `${store.config.url}/knowledge`;
    // A call that is repeated after its draft was accepted must not propose the note again.
    const [known] = await store.db
      .select({ documentId: knowledgeDocuments.id, title: knowledgeDocuments.title, text: knowledgeDocuments.text })
      .from(knowledgeDocuments)
      .where(
        and(
          eq(knowledgeDocuments.title, note.title),
          eq(knowledgeDocuments.text, note.text),
          servingAny(knowledgeDocuments.mailboxIds, change.mailboxIds),
        ),
      );
    if (known) {
      const outcome = "The knowledge base already has exactly this note, so no draft was saved.";
      return { outcome, id: null, ...known, status: "accepted" as const, link };
    }
    const { id, documentId, title, text } = await saveDraft(store, change, author);
    const outcome = "Saved as a draft. It is not searchable, and waits for a person to accept it.";
    return { outcome, id, documentId, title, text, status: "draft" as const, link };
  },
  tool: {
    name: "save_knowledge_draft",
    arguments: { title: "title", text: "text", id: "id", revision: "revision", mailboxIds: "mailboxIds" },
    answer: ({ text, ...saved }) => ({ ...saved, characters: text.length, text: clip(text, 2000) }),
  },
});

export const listKnowledgeDrafts = defineOperation({
  summary: "Lists the proposed notes that wait for review, each with the text that accepting it would store.",
  scope: "read",
  route: "GET /knowledge-drafts",
  assistants: true,
  input: z.object({}),
  async run(_input, { store, actor }) {
    const rows = await store.db
      .select()
      .from(knowledgeDrafts)
      .leftJoin(knowledgeDocuments, eq(knowledgeDocuments.id, knowledgeDrafts.documentId))
      .orderBy(knowledgeDrafts.id);
    const items = rows.flatMap(({ knowledge_drafts: draft, knowledge_documents: current }) => {
      const { mailboxIds } = current ?? draft;
      if (!servesAny({ mailboxIds }, actor.mailboxIds)) return [];
      const result = resultOf(draft, current ?? undefined);
      const { base, ...shown } = draft;
      const before = result ? current : base;
      return {
        ...shown,
        ...result,
        mailboxIds,
        /** A person has since changed the same lines, so it cannot be accepted. */
        collides: !result,
        before: before && { title: before.title, text: before.text },
        revision: current?.revision,
      };
    });
    return { items };
  },
});

export const acceptKnowledgeDraft = defineOperation({
  title: "Proposed knowledge accepted",
  summary: "Accepts a proposed note. The answer confirms that the agent can now cite it to anyone.",
  scope: "publish",
  input: z.object({ id: z.string(), revision: z.int().optional() }),
  audit: ({ id }) => ({ id }),
  async run({ id, revision }, call) {
    await requireOwnDraft(call, id);
    return acceptDraft(call.store, id, revision, call.author);
  },
});

export const dismissKnowledgeDraft = defineOperation({
  title: "Proposed knowledge dismissed",
  summary: "Discards a proposed note.",
  scope: "publish",
  input: byId,
  audit: ({ id }) => ({ id }),
  async run({ id }, call) {
    await requireOwnDraft(call, id);
    await takeDraft(call.store, id);
    return { id };
  },
});

/** A draft that changes a note belongs to whichever mailboxes that note has now. */
async function requireOwnDraft(call: Call, id: string) {
  const [draft] = await call.store.db.select().from(knowledgeDrafts).where(eq(knowledgeDrafts.id, id));
  await requireOwn(call, draft?.documentId ? await documentById(call.store, draft.documentId) : draft, "draft");
}
