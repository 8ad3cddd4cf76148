import { categoriesOf } from "#engine/flow/anonymous.ts";
import type { CheckedStep } from "#engine/flow/check.ts";
import type { CompiledFlow } from "#engine/flow/compile.ts";
import { sortedInto } from "#engine/steps/classify.ts";
import type { LearnedPort } from "#engine/steps/ports.ts";
import type { StepContext, StepResult } from "#engine/steps/step.ts";
import { recordOf } from "#features/learning/keyword-checks.ts";
import { standingOf } from "#features/learning/keyword-trust.ts";
import type { Store } from "#platform/db/store.ts";
import { recall, remember } from "./recorded-answers.ts";
import type { MailRecord } from "./replay-records.ts";

/** The learned rung has since been taught these very mails, so where an answer is on record, that one counts. */
export function learnedInReplay(learned: LearnedPort, flow: CompiledFlow, record: MailRecord): LearnedPort {
  const { answers, guesses, keywords } = record;
  return {
    async guess(question) {
      const step = flow.steps.get(question.step);
      if (!step) return undefined;
      const matched = categoriesOf(step).find(({ name }) => name === question.keyword?.category);
      const keyword = matched?.keywords.find((one) => keywords.has(one));
      if (matched && keyword) return { category: matched.name, rung: "rule", detail: { keyword } };
      const guessed = recall(guesses, step, {});
      if (guessed) return { category: guessed.category ?? null, rung: "learned", detail: {} };
      if (recall(answers, step, {})) return undefined;
      const guess = await learned.guess(question, false);
      if (guess?.rung === "learned") remember(guesses, step, {}, sortedInto(guess.category, { rung: "learned" }));
      else if (guess && question.keyword) keywords.add(question.keyword.keyword);
      return guess;
    },
    learn: async () => {},
  };
}

export type KeywordTrial = (step: CheckedStep, context: StepContext) => Promise<StepResult | undefined>;

/**
 * For mail that nothing has sorted yet, such as imported history. A keyword that is still on trial is taken to pass it,
 * wherever the mail seems to ask for nothing else; or no change of keywords could be replayed without paying.
 */
export function keywordTrial(store: Store, flowId: string): KeywordTrial {
  const stopped = new Map<string, Promise<boolean>>();
  return async ({ kind, settings }, context) => {
    const result = await kind.run(settings, { ...context, ports: { ...context.ports, learned: undefined } });
    const [category, keyword] = [result.category, result.detail?.keyword];
    if (category === undefined || typeof keyword !== "string") return undefined;
    const question = { step: context.step, keyword: { category, keyword } };
    const key = JSON.stringify(question);
    if (!stopped.has(key))
      stopped.set(
        key,
        recordOf(store, flowId, question).then((record) => standingOf(record, "thrifty") === "stopped"),
      );
    return (await stopped.get(key)) ? undefined : result;
  };
}
