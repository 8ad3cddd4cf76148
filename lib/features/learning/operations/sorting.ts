import { z } from "zod";
import { mailboxById, runById } from "#core/conversations/rows.ts";
import { type Call, requireVisible } from "#core/operations/operation.ts";
import { sortChoices } from "#core/runs/sort-choices.ts";
import { SortroomError } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import { questionsOf, sortingsOf } from "../sortings.ts";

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

export type FoundSorting = Awaited<ReturnType<typeof findSorting>>;

/** The categories that a correction is offered, each with the sorting that it would then be about. */
export async function choicesFor(store: Store, sorting: FoundSorting) {
  const { run, source, question: asked } = sorting;
  const { version, at } = await sortChoices(store, run, await mailboxById(store, run.mailboxId));
  const choices = at(asked.step);
  return questionsOf(version.flow, asked.mails)
    .toSorted((one, other) => Number(other.step === asked.step) - Number(one.step === asked.step))
    .flatMap((question) => {
      // Only a keyword that the mail really met has been right or wrong about it.
      const isSame = version.flowId === run.flowId && question.step === asked.step;
      const today: FoundSorting = {
        ...sorting,
        source: { ...source, flowId: version.flowId },
        question: { ...question, keyword: isSame ? asked.keyword : undefined },
        byKeyword: isSame && sorting.byKeyword,
      };
      const offered = question.categories.filter(({ name }) => choices.get(name) === question.step);
      return offered.map((category) => ({ ...category, sorting: today }));
    });
}
