import { z } from "zod";
import { clip } from "#platform/base/text.ts";
import { PAGE_ITEMS, pageOfText } from "./concise.ts";
import { cursor, defineTool, optionalText } from "./tool.ts";

export const readKnowledge = defineTool({
  name: "read_knowledge",
  description: "Reads accepted knowledge: the passages that match `q`, one note by `id`, or else the list of notes.",
  scope: "read",
  input: { q: optionalText, id: optionalText, cursor },
  async run({ q, id, cursor }, { perform }) {
    if (id) {
      const { title, revision, text } = await perform("getKnowledge", { id });
      return { id, revision, title, ...pageOfText(text, cursor) };
    }
    if (q) {
      const { items } = await perform("searchKnowledge", { q });
      return { items: items.map(({ documentId, title, text }) => ({ id: documentId, title, text })) };
    }
    const { items, total, next } = await perform("listKnowledge", { cursor, limit: PAGE_ITEMS });
    return { items: items.map(({ id, title }) => ({ id, title })), total, next: next ?? undefined };
  },
});

export const saveKnowledgeDraft = defineTool({
  name: "save_knowledge_draft",
  description:
    "Proposes a note, or a note's whole new text (give its id and revision). Confirms a stored draft, unused until a person accepts it.",
  scope: "design",
  input: {
    title: z.string(),
    text: z.string(),
    id: optionalText,
    revision: z.int().optional(),
    mailboxIds: z.array(z.string()).optional(),
  },
  async run(note, { perform }) {
    const { text, ...saved } = await perform("saveKnowledgeDraft", note);
    return { ...saved, characters: text.length, text: clip(text, 2000) };
  },
});
