import { z } from "zod";
import { oneLine } from "../../base/text.ts";
import { tidyText } from "../../knowledge/document-text.ts";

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
    })
    .refine(({ id, revision }) => !id || revision !== undefined, {
      path: ["revision"],
      error: "Give the revision that you read",
    });
}

export function changeOf({ id, revision = 0, title, text }: z.output<ReturnType<typeof noteInput>>) {
  return { title, text, edits: id ? { id, revision } : undefined };
}
