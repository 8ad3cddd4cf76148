import { eq } from "drizzle-orm";
import { z } from "zod";
import { type Call, defineOperation } from "#core/operations/operation.ts";
import { chosenMailboxes, mailboxChoice, requireOwn } from "#features/sharing/choice.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { servingAny } from "#platform/db/sharing.ts";
import { plainLine } from "../memory.ts";
import { skills } from "../schema.ts";

const line = (longest: number) => z.string().transform(plainLine).pipe(z.string().min(1).max(longest));

export const listSkills = defineOperation({
  summary: "Lists the instruction sheets that agents load when they need them.",
  scope: "read",
  assistants: true,
  input: z.object({}),
  run: async (_input, { store, actor }) => ({
    items: await store.db
      .select()
      .from(skills)
      .where(servingAny(skills.mailboxIds, actor.mailboxIds))
      .orderBy(skills.name),
  }),
});

export const saveSkill = defineOperation({
  title: "Skill saved",
  summary: "Adds a skill, or with `replaces` changes that one. Agents use it from their next run.",
  scope: "publish",
  input: z.object({
    name: line(60),
    description: line(200),
    instructions: z.string().trim().min(1).max(4000),
    replaces: z.string().optional(),
    mailboxIds: mailboxChoice.optional(),
  }),
  audit: ({ name, replaces, mailboxIds }) => ({ name, replaces, mailboxIds }),
  run: ({ replaces, ...written }, call) =>
    call.store.transaction(async () => {
      const { store } = call;
      const earlier = replaces === undefined ? undefined : await takeSkill(call, replaces);
      const mailboxIds = await chosenMailboxes(call, written.mailboxIds, earlier);
      const instructions = written.instructions.replaceAll("\0", "");
      const skill = { ...written, instructions, mailboxIds, updatedAt: Date.now() };
      const added = await store.db.insert(skills).values(skill).onConflictDoNothing().returning({ name: skills.name });
      if (added.length === 0) {
        throw new SortroomError("conflict", {
          code: "skill-exists",
          field: "name",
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
  title: "Skill deleted",
  summary: "Deletes a skill.",
  scope: "publish",
  input: z.object({ name: z.string() }),
  audit: ({ name }) => ({ name }),
  run: ({ name }, call) => takeSkill(call, name).then(() => ({ name })),
});

async function takeSkill(call: Call, name: string) {
  const { store } = call;
  const [stored] = await store.db.select().from(skills).where(eq(skills.name, name));
  const skill = await requireOwn(call, stored, "skill");
  await store.db.delete(skills).where(eq(skills.name, name));
  await store.publish("settings", "skills");
  return skill;
}
