import { tool } from "ai";
import { z } from "zod";
import { withContent } from "#core/conversations/sources.ts";
import { documentText } from "#features/knowledge/document-text.ts";
import { searchKnowledge } from "#features/knowledge/search.ts";
import { clip, fold, oneLine } from "#platform/base/text.ts";
import type { Binding } from "../session.ts";
import type { Letter } from "./mail.ts";
import { argumentsOf, type Output, ToolFailure, traits } from "./tool.ts";

const MOST_PASSAGES = 3;

export function knowledgeTool({ store, mailbox }: Binding) {
  return tool({
    description: "Searches our knowledge base of policies, products and answers. Give a few key words.",
    ...traits({ kind: "read" }),
    inputSchema: argumentsOf({ query: z.string().trim().min(1).max(300) }),
    async execute({ query }): Promise<Output> {
      const found = await searchKnowledge(store, query, MOST_PASSAGES, [mailbox.id]);
      if (found.length === 0)
        return { text: "Nothing found. Try other words or another language.", trusted: true, evidence: false };
      return {
        text: found.map(({ title, text }) => `# ${title}\n${text}`).join("\n\n"),
        sources: found.map(({ title, text }) => ({ title, excerpt: clip(oneLine(text), 300) })),
      };
    },
  });
}

/** Undefined when no stored mail of the thread has an attachment. */
export function attachmentTool({ store }: Binding, thread: Letter[]) {
  const files = thread.flatMap(({ id, mail }) =>
    id ? mail.attachments.map(({ name }, at) => ({ id, name, at })) : [],
  );
  if (files.length === 0) return undefined;
  return tool({
    description: "Reads the text of a PDF, Word, text or HTML attachment in this conversation.",
    ...traits({ kind: "read" }),
    inputSchema: argumentsOf({
      name: z.string(),
      nth: z.number().optional().describe("Among files of the same name, 1 is the newest"),
    }),
    async execute({ name, nth = 1 }): Promise<Output> {
      const file = files.filter((candidate) => fold(candidate.name) === fold(name.trim()))[nth - 1];
      if (!file)
        throw new ToolFailure(`There is no such attachment. These exist: ${files.map((one) => one.name).join(", ")}`);
      const attachment = await withContent(store, file.id, ({ attachments }) => attachments[file.at]);
      if (!attachment) throw new ToolFailure("That attachment was not kept.");
      const { text, unreadPages } = await documentText(attachment);
      const unread =
        unreadPages.length > 0
          ? `[Pages with no text, perhaps scans that you cannot read: ${unreadPages.join(", ")}]\n\n`
          : "";
      return { text: unread + text, sources: [{ title: file.name, excerpt: clip(oneLine(text), 200) }] };
    },
  });
}
