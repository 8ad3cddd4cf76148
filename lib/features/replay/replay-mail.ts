import type { ReceivedMail } from "#core/conversations/received-mail.ts";
import type { CheckedStep } from "#engine/flow/check.ts";
import type { CompiledFlow } from "#engine/flow/compile.ts";
import { decisionOf } from "#engine/flow/decision.ts";
import type { DryRun } from "#engine/flow/dry-run.ts";
import { outcomeOf, rewind } from "#engine/flow/run-state.ts";
import type { Mail } from "#engine/mail/mail.ts";
import type { StepContext, StepResult } from "#engine/steps/step.ts";
import { isSortroomError, type Problem } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import type { KeywordTrial } from "./cheap-rungs.ts";
import { consequencesOf, followUpsIn, questionOf, recall, remember } from "./recorded-answers.ts";
import type { MailRecord } from "./replay-records.ts";
import { addCalls, type RecordedAnswer, type Route, type Tally } from "./routes.ts";
import { replayAnswers } from "./schema.ts";

const MOST_FAILURES = 5;
const UNASKED = { code: "replay-unasked", message: "No answer is on record.", remedy: "Allow new calls." };
const HANDED_OVER = { code: "replay-handed-over", message: "It was handed to a person.", remedy: "" };

/** One mail's replay through both flows, which share every answer so that only the flows can differ. */
export interface Sitting {
  message: ReceivedMail;
  record: MailRecord;
  /** The questions that were counted already. */
  counted: Set<string>;
  /** A record that a reply was written will not do: its text is wanted. */
  needsText?: boolean;
  /** Whether the step was refused a call midway, so that its result says nothing. */
  wasCutShort?(): boolean;
}

/** Settles slow steps from the record, and makes a new call only while a person's allowance lasts. */
export function answerer(store: Store, tally: Tally, allowedCalls: number, tryKeyword: KeywordTrial) {
  const sittings = new WeakMap<Mail, Sitting>();
  let underWay = 0;

  async function work(flow: CompiledFlow, step: CheckedStep, context: StepContext): Promise<StepResult> {
    const sitting = sittings.get(context.mail);
    if (!sitting || !step.kind.work) throw new Error("A replayed mail has no sitting");
    const { answers, wasSorted } = sitting.record;
    const known = recall(answers, step, context.variables);
    const recorded = sitting.needsText && known?.drafted && known.text === undefined ? undefined : known;
    const byKeyword = step.kind.sorts && !recorded && !wasSorted && (await tryKeyword(step, context));
    if (byKeyword) return byKeyword;
    const question = questionOf(step, context.variables);
    const isNew = !sitting.counted.has(question);
    sitting.counted.add(question);
    if (recorded) {
      if (isNew) tally.reusedAnswers++;
      return resultOf(recorded, flow);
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
    const answer = answerIn(result, flow);
    addCalls(tally.spent, answer.usage ?? { calls: 1, cost: 0 });
    if (sitting.wasCutShort?.()) return { handOver: UNASKED };
    if (sitting.needsText && "outcome" in result) answer.text = result.propose?.text;
    remember(answers, step, context.variables, answer);
    const { id: messageId, conversationId } = sitting.message;
    const target = [replayAnswers.conversationId, replayAnswers.messageId, replayAnswers.question];
    await store.db
      .insert(replayAnswers)
      .values({ conversationId, messageId, question, answer })
      .onConflictDoUpdate({ target, set: { answer } });
    return resultOf(answer, flow);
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
    /** A sitting holds its own key, so left alone it would outlast every collection but a full one. */
    unseat: (sitting: Sitting) => void sittings.delete(sitting.message.mail),
    /** The same flow on the same engine, with each slow part answered here. */
    replaying(flow: CompiledFlow): CompiledFlow {
      const steps = [...flow.steps].map(([name, step]): [string, CheckedStep] => [
        name,
        { ...step, kind: { ...step.kind, work: (_settings, context) => work(flow, step, context) } },
      ]);
      return { ...flow, steps: new Map(steps) };
    },
  };
}

/** The place in the trace of the first step whose answer is not on record. A run may go on past it, in other branches. */
export function unaskedAt({ state, halt }: DryRun): number | undefined {
  const places = (state.tasks ?? []).flatMap(({ ending }) =>
    ending?.status === "open" && ending.problem === UNASKED ? ending.at - 1 : [],
  );
  if (places.length > 0) return Math.min(...places);
  return halt.type === "person" && halt.problem === UNASKED ? state.trace.length - 1 : undefined;
}

/** An agent that was not asked has not given up. */
export function knownDecision(run: DryRun) {
  const unasked = unaskedAt(run);
  return unasked === undefined ? run.decision : decisionOf(rewind(run.state, unasked));
}

export function routeOf(run: DryRun): Route {
  const { state, halt, category, rung, proposals } = run;
  return {
    path: state.trace.map(({ step }) => step),
    category,
    rung,
    route: knownDecision(run)?.route,
    outcome: unaskedAt(run) === undefined ? outcomeOf(halt, proposals) : "unknown",
    targets: proposals.flatMap(({ kind, to }) => (kind === "reply" ? [] : to)),
  };
}

function answerIn(result: StepResult, flow: CompiledFlow): RecordedAnswer {
  const { rung, category, reading, set, usage } = result;
  const report = { rung, category, reading, set, usage };
  if (!("outcome" in result)) return { ...report, lacksData: "handOver" in result && result.handOver.lacksData };
  return { ...report, outcome: result.outcome, drafted: !!result.propose, ...consequencesOf(result.propose, flow) };
}

function resultOf(answer: RecordedAnswer, flow: CompiledFlow): StepResult {
  const { outcome, drafted, text = "", coverage, lacksData, followUps: _, ...report } = answer;
  if (outcome === undefined) return { ...report, handOver: lacksData ? { ...HANDED_OVER, lacksData } : HANDED_OVER };
  if (!drafted) return { ...report, outcome };
  const followUps = followUpsIn(flow, answer);
  return {
    ...report,
    outcome,
    propose: { kind: "reply", text, origins: ["model"], automatic: false, coverage, followUps },
  };
}
