import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { byId, defineOperation, wholeList } from "#core/operations/operation.ts";
import { notFound, SortroomError } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import type { Store } from "#platform/db/store.ts";
import { snippets } from "../schema.ts";
import { snippetFiller } from "../snippet-values.ts";
import { visibleConversation } from "./views.ts";

export const listSnippets = defineOperation({
  summary: "Lists the saved pieces of text that people put into replies.",
  scope: "read",
  route: "GET /snippets",
  assistants: true,
  input: z.object({}),
  async run(_, { store }) {
    return wholeList(await allSnippets(store));
  },
});

export const fillSnippets = defineOperation({
  summary:
    "The snippets, with this conversation's values. One that is missing stays as it is written, and no draft that holds it can be approved. For a customer with several orders, `byOrder` has the text for each.",
  scope: "read",
  route: "GET /conversations/:id/snippets",
  input: byId,
  async run({ id }, call) {
    const fill = await snippetFiller(call.store, await visibleConversation(id, call), call.author);
    const all = await allSnippets(call.store);
    return wholeList(await Promise.all(all.map(async (snippet) => ({ ...snippet, ...(await fill(snippet.text)) }))));
  },
});

async function allSnippets(store: Store) {
  return (await store.db.select().from(snippets)).sort((a, b) => a.name.localeCompare(b.name));
}

export const saveSnippet = defineOperation({
  title: "Snippet saved",
  summary: "Adds a snippet, or changes the one with this id if it is still at this revision.",
  scope: "approve",
  route: "POST /snippets",
  input: z.object({
    id: z.string().optional(),
    revision: z.int().optional().describe("The revision that you read"),
    name: z.string().trim().min(1).max(100),
    text: z.string().trim().min(1).max(20_000).describe("It may hold values, such as {{ sender.name }}"),
  }),
  audit: ({ id, name }) => ({ id, name }),
  async run({ id, revision, ...content }, { store }) {
    const [saved] = id
      ? await revise(store, id, revision, content)
      : await store.db
          .insert(snippets)
          .values({ id: newId(), ...content })
          .returning();
    await store.publish("settings", "snippets");
    return saved;
  },
});

async function revise(store: Store, id: string, read = 0, content: { name: string; text: string }) {
  const revised = await store.db
    .update(snippets)
    .set({ ...content, revision: read + 1 })
    .where(and(eq(snippets.id, id), eq(snippets.revision, read)))
    .returning();
  if (revised.length > 0) return revised;
  const [stored] = await store.db.select().from(snippets).where(eq(snippets.id, id));
  if (!stored) throw notFound("snippet");
  throw new SortroomError("conflict", {
    code: "snippet-changed",
    message: "Somebody changed this snippet since you read it.",
    remedy: "Read the newer text before you replace it.",
  });
}

export const deleteSnippet = defineOperation({
  title: "Snippet deleted",
  summary: "Deletes a snippet. Replies that used it keep their text.",
  scope: "approve",
  route: "DELETE /snippets/:id",
  input: byId,
  audit: ({ id }) => ({ id }),
  async run({ id }, { store }) {
    const [deleted] = await store.db.delete(snippets).where(eq(snippets.id, id)).returning();
    if (!deleted) throw notFound("snippet");
    await store.publish("settings", "snippets");
    return deleted;
  },
});
