import { z } from "zod";
import { conversationById } from "#core/conversations/rows.ts";
import type { Conversation } from "#core/conversations/schema.ts";
import { type Call, defineOperation } from "#core/operations/operation.ts";
import { type Redo, redoFrom } from "#core/runs/redo.ts";
import { changeRequests, isOwed, runReplaced } from "#core/runs/requests.ts";
import type { Run } from "#core/runs/schema.ts";
import { corrected, differences } from "#engine/decision/corrections.ts";
import { type Asked, LONGEST_QUOTE, MOST_REQUESTS, type Reading } from "#engine/decision/reading.ts";
import { decisionIn } from "#engine/flow/decision.ts";
import { askedAt, withMissed, withSettled } from "#engine/flow/open-requests.ts";
import { sortedInto } from "#engine/steps/classify.ts";
import { sorts } from "#engine/steps/kinds.ts";
import type { Question } from "#engine/steps/ports.ts";
import { saveCorrection } from "#features/evals/cases.ts";
import { shownConversation } from "#features/inbox/operations/views.ts";
import { recountSoon } from "#features/reports/recount.ts";
import { isSortroomError, SortroomError } from "#platform/base/errors.ts";
import { oneLine } from "#platform/base/text.ts";
import type { Store } from "#platform/db/store.ts";
import { recordPersonAnswer } from "../examples.ts";
import { choicesFor, type FoundSorting, findSorting, sortingOfRun } from "./sorting.ts";

const category = z.string().max(100).nullable();
const asked = z.object({
  category,
  quote: z
    .string()
    .max(LONGEST_QUOTE + 1)
    .optional()
    .describe("Its words, as they stand in the mail"),
});

export const correctCategory = defineOperation({
  title: "Category corrected",
  summary:
    "Sets a mail's main category, or all its requests, teaches the Sort step and saves the mail as a case. `rerun` says whether the flow ran again from there: it does not if the categories are unchanged, a reply has gone out, or a person has closed the mail. A request added after the reply is open.",
  scope: "approve",
  route: "POST /runs/:id/category",
  input: sortingOfRun.extend({
    category: category.optional().describe('Of the main request; the others stay. Null is "none of these"'),
    requests: z
      .array(asked)
      .min(1)
      .max(MOST_REQUESTS)
      .optional()
      .describe("In place of `category`, the main one first"),
  }),
  audit: ({ id, position, category, requests }) => ({
    id,
    position,
    category,
    requests: requests?.map((one) => one.category),
  }),
  async run({ category, requests, ...which }, call) {
    const { store, actor, author } = call;
    const { mailboxId } = (await findSorting(which, call)).run;
    return store.transaction(async () => {
      const found = await findSorting(which, call);
      const sorting = await sortingWith(store, found, requests?.map((one) => one.category) ?? [category ?? null]);
      const { run, position, question, source } = sorting;
      const [main = { category: null }, ...others] = askedAt(run.state, position);
      const before: Reading = { ...sorting.reading, requests: [main, ...others] };
      const reading = within(question, corrected(before, changeOf({ category, requests }, before, question)));
      const conversation = await conversationById(store, run.conversationId);
      if (conversation.runId !== run.id) throw runReplaced();

      const [after, was] = [reading, before].map((one) => one.requests.map(({ category }) => category));
      const changes = (!sorting.reading || JSON.stringify(after) !== JSON.stringify(was)) && !conversation.closed;
      const result = sortedInto(reading, { rung: "person", detail: { correctedBy: actor.name } });
      const step = question.step === found.question.step ? undefined : question.step;
      const rerun = changes && (await redoUnlessAnswered(call, { runId: run.id, position, result, step }));
      if (changes && !rerun)
        await correctAnswered(store, conversation, run, differences(before.requests, reading.requests));
      if (!rerun) await recountSoon(store, conversation.id);
      await recordPersonAnswer(store, sorting, { reading, how: "corrected" });
      // A case expects the last category of a run, which an earlier step's correction does not give.
      const isLast = !run.state.trace.slice(position + 1).some(sorts);
      const also = reading.unchecked ? undefined : after?.slice(1);
      const ofFlow = { ...run, flowId: source.flowId };
      if (isLast) await saveCorrection(store, { run: ofFlow, category: reading.requests[0].category, also, author });
      return { conversation: await shownConversation(run.conversationId, call), rerun };
    }, mailboxId);
  },
});

const hasCategory = ({ categories }: Question, category: string | null) =>
  category === null || categories.some(({ name }) => name === category);

/** Today's Sort step that has these categories, the main one first. The run's own serves for those that are gone. */
async function sortingWith(store: Store, own: FoundSorting, named: (string | null)[]): Promise<FoundSorting> {
  const choices = await choicesFor(store, own);
  const today = (choices.find(({ name }) => name === named[0]) ?? choices[0])?.sorting ?? own;
  return [today, own].find(({ question }) => named.every((name) => hasCategory(question, name))) ?? today;
}

/** A further request whose category is gone becomes "something else". */
function within(question: Question, { requests: [main, ...further], ...mood }: Reading): Reading {
  const kept = further.map((one) => (hasCategory(question, one.category) ? one : { ...one, category: null }));
  return { ...mood, requests: [main, ...kept] };
}

function changeOf(given: { category?: string | null; requests?: Asked[] }, before: Reading, question: Question) {
  const { category, requests = [] } = given;
  const names = question.categories.map(({ name }) => name);
  const unknown = [category, ...requests.map((one) => one.category)].find(
    (name) => typeof name === "string" && !names.includes(name),
  );
  if (typeof unknown === "string") throw unknownCategory(unknown, names);
  const written = oneLine(question.mails.map(({ subject, newText }) => `${subject} ${newText}`).join(" "));
  const [main, ...further] = requests.map(({ category, quote: words = "" }): Asked => {
    const quote = oneLine(words);
    const known = before.requests.some((one) => one.quote === quote) || written.includes(quote.replace(/…$/, ""));
    if (!known) throw new SortroomError("invalid", NOT_IN_MAIL);
    return quote ? { category, quote } : { category };
  });
  if (main && category === undefined) return { requests: [main, ...further] satisfies Reading["requests"] };
  if (!main && category !== undefined) return { category };
  throw new SortroomError("invalid", UNCLEAR);
}

/** What the reply missed comes into view, and what was never a request stops holding the mail there. */
async function correctAnswered(
  store: Store,
  conversation: Conversation,
  run: Run,
  { added, removed }: ReturnType<typeof differences>,
) {
  const requests = decisionIn(run.state)?.requests;
  const owed = isOwed(conversation, run);
  const isRemoved = (one: Asked) =>
    removed.some(({ category, quote }) => category === one.category && quote === one.quote);
  const gone = requests?.flatMap((one, place) => (one.status === "open" && (!owed || isRemoved(one)) ? place : []));
  if (!gone || (added.length === 0 && (!owed || gone.length === 0))) return;
  await changeRequests(store, conversation, run, withMissed(withSettled(run.state, gone, true), added));
}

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
    message: `The Sort step has no category "${category}".`,
    remedy: `Pick one of ${categories}, or none.`,
    values: { category, categories },
  });
}

const NOT_IN_MAIL = {
  code: "quote-not-in-mail",
  message: "Those words do not stand in the mail.",
  remedy: "Copy them from it, or leave them out.",
};
const UNCLEAR = {
  code: "correction-unclear",
  message: "A correction needs either a category or a list of requests.",
  remedy: "Give one of the two.",
};
