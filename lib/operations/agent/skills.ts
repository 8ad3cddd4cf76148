import { eq } from "drizzle-orm";
import { z } from "zod";
import { plainLine } from "../../agent/memory.ts";
import { notFound, SortroomError } from "../../base/errors.ts";
import { skills } from "../../db/schema/agent.ts";
import { defineOperation } from "../operation.ts";

const line = (longest: number) => z.string().transform(plainLine).pipe(z.string().min(1).max(longest));

export const listSkills = defineOperation({
  summary: "Lists the instruction sheets that agents load when they need them.",
  scope: "read",
  agents: true,
  input: z.object({}),
  run: async (_input, { store }) => ({ items: await store.db.select().from(skills).orderBy(skills.name) }),
});

export const saveSkill = defineOperation({
  summary: "Adds a skill, or with `replaces` changes that one. Agents use it from their next run.",
  scope: "publish",
  input: z.object({
    name: line(60),
    description: line(200),
    instructions: z.string().trim().min(1).max(4000),
    replaces: z.string().optional(),
  }),
  audit: ({ name, replaces }) => ({ name, replaces }),
  run: ({ replaces, ...written }, { store }) =>
    store.transaction(async () => {
      const skill = { ...written, instructions: written.instructions.replaceAll("\0", ""), updatedAt: Date.now() };
      if (replaces !== undefined) await store.db.delete(skills).where(eq(skills.name, replaces));
      const added = await store.db.insert(skills).values(skill).onConflictDoNothing().returning({ name: skills.name });
      if (added.length === 0) {
        throw new SortroomError("conflict", {
          code: "skill-exists",
          message: `There is already a skill called "${skill.name}".`,
          remedy: "Choose another name, or edit that one.",
          values: { name: skill.name },
        });
      }
      await store.publish("settings", "skills");
      return skill;
    }),
});

export const deleteSkill = defineOperation({
  summary: "Deletes a skill.",
  scope: "publish",
  input: z.object({ name: z.string() }),
  audit: ({ name }) => ({ name }),
  async run({ name }, { store }) {
    const [deleted] = await store.db.delete(skills).where(eq(skills.name, name)).returning({ name: skills.name });
    if (!deleted) throw notFound("skill");
    await store.publish("settings", "skills");
    return deleted;
  },
});
