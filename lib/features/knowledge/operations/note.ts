import { z } from "zod";
import type { Call } from "#core/operations/operation.ts";
import { chosenMailboxes, mailboxChoice, requireOwn } from "#features/sharing/choice.ts";
import { oneLine } from "#platform/base/text.ts";
import { tidyText } from "../document-text.ts";
import { documentById } from "../documents.ts";

export const title = z
  .string()
  .max(200)
  .overwrite((text) => oneLine(tidyText(text)))
  .min(1);

/** A note as it is typed. Changing one takes its id and the revision that was read. */
export function noteInput(mostCharacters: number) {
  return z
    .object({
      id: z.string().optional(),
      revision: z.number().int().optional(),
      title,
      text: z.string().max(mostCharacters).overwrite(tidyText).min(1),
      mailboxIds: mailboxChoice.optional(),
    })
    .refine(({ id, revision }) => !id || revision !== undefined, {
      path: ["revision"],
      error: "Give the revision that you read",
    });
}

export async function changeOf(
  call: Call,
  { id, revision = 0, title, text, mailboxIds }: z.output<ReturnType<typeof noteInput>>,
) {
  const earlier = id ? await requireOwn(call, await documentById(call.store, id), "document") : undefined;
  return {
    title,
    text,
    edits: id ? { id, revision } : undefined,
    mailboxIds: await chosenMailboxes(call, mailboxIds, earlier),
  };
}
