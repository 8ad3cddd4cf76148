import { eq } from "drizzle-orm";
import { z } from "zod";
import { notFound } from "../../base/errors.ts";
import { newId } from "../../base/id.ts";
import { snippets } from "../../db/schema/team.ts";
import { defineOperation } from "../operation.ts";

export const listSnippets = defineOperation({
  summary: "Lists the saved pieces of text that people put into replies.",
  scope: "read",
  route: "GET /snippets",
  agents: true,
  input: z.object({}),
  async run(_, { store }) {
    const items = await store.db.select().from(snippets);
    return { items: items.sort((a, b) => a.name.localeCompare(b.name)), total: items.length, next: null };
  },
});

export const saveSnippet = defineOperation({
  summary: "Adds a snippet, or changes the one with this id.",
  scope: "approve",
  route: "POST /snippets",
  input: z.object({
    id: z.string().optional(),
    name: z.string().trim().min(1).max(100),
    text: z.string().trim().min(1).max(20_000),
  }),
  audit: ({ id, name }) => ({ id, name }),
  async run({ id, ...content }, { store }) {
    const [saved] = id
      ? await store.db.update(snippets).set(content).where(eq(snippets.id, id)).returning()
      : await store.db
          .insert(snippets)
          .values({ id: newId(), ...content })
          .returning();
    if (!saved) throw notFound("snippet");
    await store.publish("settings", "snippets");
    return saved;
  },
});

export const deleteSnippet = defineOperation({
  summary: "Deletes a snippet. Replies that used it keep their text.",
  scope: "approve",
  route: "DELETE /snippets/:id",
  input: z.object({ id: z.string() }),
  audit: ({ id }) => ({ id }),
  async run({ id }, { store }) {
    const [deleted] = await store.db.delete(snippets).where(eq(snippets.id, id)).returning();
    if (!deleted) throw notFound("snippet");
    await store.publish("settings", "snippets");
    return deleted;
  },
});
