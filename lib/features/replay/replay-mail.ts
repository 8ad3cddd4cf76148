import type { CheckedStep } from "#engine/flow/check.ts";
import type { CompiledFlow } from "#engine/flow/compile.ts";
import type { DryRun } from "#engine/flow/dry-run.ts";
import { addCalls, type RecordedAnswer, type Route, type Tally } from "#engine/flow/routes.ts";
import { type Halt, outcomeOf } from "#engine/flow/run-state.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { sortedInto } from "#engine/steps/classify.ts";
import type { LearnedPort } from "#engine/steps/ports.ts";
import type { StepContext, StepResult } from "#engine/steps/step.ts";
import { isSortroomError, type Problem } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import { type Answers, questionOf, type Replayed, recall, remember } from "./replay-records.ts";
import { replayAnswers } from "./schema.ts";

const MOST_FAILURES = 5;
const UNASKED = { code: "replay-unasked", message: "No answer is on record.", remedy: "Allow new calls." };
const HANDED_OVER = { code: "replay-handed-over", message: "It was handed to a person.", remedy: "" };

/** One mail's replay through both flows, which share every answer so that only the flows can differ. */
export interface Sitting {
  message: Replayed;
  answers: Answers;
  /** The questions that were counted already. */
  counted: Set<string>;
}

/** Settles slow steps from the record, and makes a new call only while a person's allowance lasts. */
export function answerer(store: Store, tally: Tally, allowedCalls: number) {
  const sittings = new WeakMap<Mail, Sitting>();
  let underWay = 0;

  async function work(step: CheckedStep, context: StepContext): Promise<StepResult> {
    const sitting = sittings.get(context.mail);
    if (!sitting || !step.kind.work) throw new Error("A replayed mail has no sitting");
    const question = questionOf(step, context.variables);
    const isNew = !sitting.counted.has(question);
    sitting.counted.add(question);
    const recorded = recall(sitting.answers, step, context.variables);
    if (recorded) {
      if (isNew) tally.reusedAnswers++;
      return resultOf(recorded);
    }
    if (!isNew || failures.length >= MOST_FAILURES || tally.spent.calls + underWay >= allowedCalls) {
      if (isNew) tally.neededCalls++;
      return { handOver: UNASKED };
    }
    underWay++;
    const result = await step.kind
      .work(step.settings, context)
      .catch(onFailure)
      .finally(() => underWay--);
    if (!result) return { handOver: UNASKED };
    const { rung, category, set, usage } = result;
    const outcome = "outcome" in result ? result.outcome : undefined;
    const answer = { outcome, rung, category, set, usage, drafted: "propose" in result };
    addCalls(tally.spent, usage ?? { calls: 1, cost: 0 });
    remember(sitting.answers, step, context.variables, answer);
    const { id: messageId, conversationId } = sitting.message;
    await store.db.insert(replayAnswers).values({ conversationId, messageId, question, answer }).onConflictDoNothing();
    return resultOf(answer);
  }

  /** The route stays unknown. The replay stops paying once a few calls have failed. */
  function onFailure(error: unknown): undefined {
    if (!isSortroomError(error)) throw error;
    tally.neededCalls++;
    if (error.problem.code !== "sender-no-model") failures.push(error.problem);
  }

  const failures: Problem[] = [];

  return {
    /** Why it stopped paying, if it did. */
    gaveUp: () => failures[MOST_FAILURES - 1] ?? (tally.spent.calls === 0 && failures[0]),
    seat: (sitting: Sitting) => void sittings.set(sitting.message.mail, sitting),
    /** The same flow on the same engine, with each slow part answered here. */
    replaying(flow: CompiledFlow): CompiledFlow {
      const steps = [...flow.steps].map(([name, step]): [string, CheckedStep] => [
        name,
        { ...step, kind: { ...step.kind, work: (_settings, context) => work(step, context) } },
      ]);
      return { ...flow, steps: new Map(steps) };
    },
  };
}

/** The learned rung has since been taught these very mails, so where an answer is on record, that one counts. */
export function learnedInReplay(
  learned: LearnedPort | undefined,
  flow: CompiledFlow,
  { answers }: Sitting,
): LearnedPort {
  return {
    async guess(question) {
      const step = flow.steps.get(question.step);
      const recorded = step && recall(answers, step, {});
      if (recorded)
        return recorded.rung === "learned"
          ? { category: recorded.category ?? null, rung: "learned", detail: {} }
          : undefined;
      const guess = await learned?.guess(question, false);
      if (step && guess) remember(answers, step, {}, sortedInto(guess.category, { rung: "learned" }));
      return guess;
    },
    learn: async () => {},
  };
}

export const isUnasked = (halt: Halt) => halt.type === "person" && halt.problem === UNASKED;

export function routeOf({ state, halt, category, rung, proposals }: DryRun): Route {
  return {
    path: state.trace.map(({ step }) => step),
    category,
    rung,
    outcome: isUnasked(halt) ? "unknown" : outcomeOf(halt, proposals),
    targets: proposals.flatMap(({ kind, to }) => (kind === "reply" ? [] : to)),
  };
}

function resultOf({ outcome, drafted, ...report }: RecordedAnswer): StepResult {
  if (outcome === undefined) return { ...report, handOver: HANDED_OVER };
  if (!drafted) return { ...report, outcome };
  return { ...report, outcome, propose: { kind: "reply", text: "", origins: ["model"], automatic: false } };
}
