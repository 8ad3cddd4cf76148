import { z } from "zod";
import { conversationById } from "#core/conversations/rows.ts";
import { type Call, defineOperation } from "#core/operations/operation.ts";
import { type Redo, redoFrom, runReplaced } from "#core/runs/redo.ts";
import type { Reading } from "#engine/decision/reading.ts";
import { sortedInto } from "#engine/steps/classify.ts";
import { sorts } from "#engine/steps/kinds.ts";
import { saveCorrection } from "#features/evals/cases.ts";
import { isSortroomError, SortroomError } from "#platform/base/errors.ts";
import { recordPersonAnswer } from "../examples.ts";
import { findSorting, sortingOfRun } from "./sorting.ts";

export const correctCategory = defineOperation({
  title: "Category corrected",
  summary:
    "Sets a mail's category, teaches the learned rung and saves the mail as a case. `rerun` says whether the flow ran again from there: it does not if the category is unchanged, a reply has gone out, or a person has closed the mail.",
  scope: "approve",
  route: "POST /runs/:id/category",
  input: sortingOfRun.extend({ category: z.string().max(100).nullable().describe('Null is "none of these"') }),
  audit: ({ id, position, category }) => ({ id, position, category }),
  async run({ category, ...which }, call) {
    const { store, actor, author } = call;
    const sorting = await findSorting(which, call);
    const { run, position, question, category: before } = sorting;
    const names = question.categories.map(({ name }) => name);
    if (category !== null && !names.includes(category)) throw unknownCategory(category, names);

    return store.transaction(async () => {
      const { runId, closed } = await conversationById(store, run.conversationId);
      if (runId !== run.id) throw runReplaced();
      const result = sortedInto(category, { rung: "person", detail: { correctedBy: actor.name } });
      const rerun = category !== before && !closed && (await redoUnlessAnswered(call, { runId, position, result }));
      const further = sorting.reading?.requests.slice(1).filter((asked) => asked.category !== category) ?? [];
      const reading: Reading = { ...sorting.reading, requests: [{ category }, ...further] };
      await recordPersonAnswer(store, sorting, { reading, how: "corrected" });
      // A case expects the last category of a run, which an earlier step's correction does not give.
      const isLast = !run.state.trace.slice(position + 1).some(sorts);
      if (isLast) await saveCorrection(store, { run, category, author });
      return { conversation: await conversationById(store, run.conversationId), rerun };
    }, run.mailboxId);
  },
});

/** A mail that was answered from the wrong category is the one most worth learning from. */
async function redoUnlessAnswered({ store, portsFor }: Call, redo: Redo): Promise<boolean> {
  try {
    await redoFrom(store, redo, portsFor);
    return true;
  } catch (error) {
    if (isSortroomError(error) && error.problem.code === "already-answered") return false;
    throw error;
  }
}

function unknownCategory(category: string, names: string[]): SortroomError {
  const categories = names.join(", ");
  return new SortroomError("invalid", {
    code: "unknown-category",
    message: `The flow that sorted this mail has no category "${category}".`,
    remedy: `Pick one of ${categories}, or none.`,
    values: { category, categories },
  });
}
