import { z } from "zod";
import { runById } from "#core/conversations/rows.ts";
import { type Call, requireVisible } from "#core/operations/operation.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { sortingsOf } from "../sortings.ts";

export const sortingOfRun = z.object({
  id: z.string().describe("The run"),
  position: z.coerce
    .number()
    .int()
    .min(0)
    .optional()
    .describe("The step's place in the trace; by default its last sorting"),
});

export async function findSorting({ id, position }: z.output<typeof sortingOfRun>, { store, actor }: Call) {
  const run = requireVisible(actor, await runById(store, id), "run");
  const sortings = await sortingsOf(store, run);
  const sorting = sortings.findLast((one) => position === undefined || one.position === position);
  if (sorting) return { run, ...sorting };
  throw new SortroomError("invalid", {
    code: "not-sorted",
    message: "This mail was not sorted into a category there.",
    remedy: "Pick a Sort step that the mail passed through.",
  });
}
