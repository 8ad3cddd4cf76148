import { assertEvent, assign, raise, setup } from "xstate";
import type { Mail } from "#engine/mail/mail.ts";
import { stepKind } from "#engine/steps/kinds.ts";
import type { MailboxAction, Proposal, Report, Rung } from "#engine/steps/step.ts";
import type { Triage } from "#engine/steps/triage.ts";
import type { Problem } from "#platform/base/errors.ts";
import { backOff, MINUTE, SECOND } from "#platform/base/time.ts";
import { decisionIn, gapOf, joinsTexts, reasonForPerson } from "./decision.ts";
import { type Facts, repeatsTemplate } from "./holds.ts";
import { writtenTasks } from "./joint-reply.ts";
import { type RunContext, recorded, type Wait } from "./run-state.ts";
import {
  currentTask,
  type Ending,
  hasReplied,
  isRoundWorked,
  markOf,
  ownTrace,
  ownVariables,
  type Task,
  takeOverOf,
  withEnding,
} from "./tasks.ts";

/** A step's result, or news from outside. */
export type News = Report &
  (
    | { type: "finished"; outcome: string; triage?: Triage; action?: MailboxAction }
    | { type: "proposed"; outcome: string; action?: MailboxAction; propose: Proposal }
    | { type: "paused"; wait: Wait }
    | { type: "asked" | "handedOver"; problem: Problem }
    | { type: "failed"; problem: Problem }
    | { type: "deferred" | "ended" | "timer" | "answered" | "delivered" | "decided" | "reconsidered" }
  );

/** The mail comes with each event, since an answer changes it and the context is stored. */
export type RunEvent = News & { now: number; mail: Mail; facts: Facts; hasAgent: boolean };

/** A cycle through a wait can still run for ever; this ends it. */
export const LONGEST_TRACE = 2000;
/** With the back-off below, a mail waits about an hour for a service before it goes to a person. */
const MOST_ATTEMPTS = 18;

const lastOutcome = ({ trace }: RunContext) => trace.at(-1)?.outcome;
const isAutomated = ({ mail }: RunEvent) => Boolean(mail.automated);
const isReply = (event: RunEvent) => event.type === "proposed" && event.propose.kind === "reply";

/** A request with other values is another request, though one step makes both. */
function doneByAnother(context: RunContext, { detail }: RunEvent, step: string) {
  const own = new Set(ownTrace(context));
  return context.trace.find(
    (entry) =>
      entry.step === step &&
      entry.outcome !== undefined &&
      !own.has(entry) &&
      entry.detail?.request === detail?.request,
  );
}

/** A transition returns these, and its caller stores or shows them. */
const effects = {
  propose: (_: unknown, _proposal: Proposal & { step: string; rung: Rung }) => {},
  changeMailbox: (_: unknown, _action: MailboxAction) => {},
  triage: (_: unknown, _triage: Triage) => {},
  /** The job for the slow part, or the timer. */
  schedule: () => {},
  handOver: (_: unknown, _problem: Problem | undefined) => {},
  settleWithoutReply: () => {},
};
type Effects = typeof effects;
export type RunEffect = {
  [Type in keyof Effects]: { type: Type; params: Parameters<Effects[Type]>[1] };
}[keyof Effects];

export const run = setup({
  types: { context: {} as RunContext, events: {} as RunEvent, tags: {} as "quick" },
  guards: {
    took: ({ context, event }, outcome: string) =>
      outcome === ("outcome" in event ? event.outcome : lastOutcome(context)),
    /** Automated mail that no rule picked out has its own place in the inbox. */
    isUnsortedRobot: ({ event }) => isAutomated(event) && "outcome" in event && event.outcome === "otherwise",
    /** It passed a reply step and got nothing, so there is nothing for a person to follow up. */
    isUnansweredRobot: ({ context, event }) =>
      isAutomated(event) && context.trace.some(({ kind }) => stepKind(kind)?.answers),
    isReply: ({ event }) => isReply(event),
    hasNobodyToAnswer: ({ event }) => isReply(event) && !event.mail.replyTo,
    repeatsTemplate: ({ event }) => event.type === "proposed" && repeatsTemplate(event.propose, event.facts),
    leavesMailUnanswered: ({ event }) => event.facts.unanswered > 1,
    isPartlyRead: ({ event }) => event.mail.cut === true && !isAutomated(event),
    isFromPerson: ({ event }) => !isAutomated(event),
    isOn: ({ context }, role: Task["role"]) => currentTask(context)?.role === role,
    startsAt: ({ context }, step: string) => currentTask(context)?.start === step,
    hasTask: ({ context }) => currentTask(context) !== undefined,
    joinsTexts: ({ context }) => joinsTexts(context),
    /** Two branches can meet in one forward or webhook. */
    isDoneAlready: ({ context, event }, step: string) => {
      return doneByAnother(context, event, step) !== undefined && !(isReply(event) && joinsTexts(context));
    },
    wantsAgent: ({ context }) =>
      isRoundWorked(context) && !hasReplied(context) && !takeOverOf(context) && decisionIn(context)?.route === "agent",
    hasTexts: ({ context }) => isRoundWorked(context) && writtenTasks(context).length > 0,
    isAllDone: ({ context }) => !currentTask(context) && !reasonForPerson(context),
    needsPerson: ({ context }) => (context.problem ?? reasonForPerson(context)) !== undefined,
    hasAttemptsLeft: ({ context }) => (context.retry?.attempts ?? 0) < MOST_ATTEMPTS,
    ranTooLong: ({ context }) => context.trace.length >= LONGEST_TRACE,
  },
  actions: {
    record: assign(({ context, event }, place: { step: string; kind: string }) => {
      assertEvent(event, ["finished", "proposed", "paused", "asked", "handedOver", "failed", "deferred", "ended"]);
      return {
        trace: recorded(context.trace, { ...place, at: event.now, task: markOf(context) }, event),
        variables: "outcome" in event ? { ...context.variables, ...event.set } : context.variables,
        problem: "problem" in event ? event.problem : undefined,
        wait: "wait" in event ? event.wait : undefined,
        retry: undefined,
      };
    }),
    setProblem: assign((_, problem: Problem | undefined) => ({ problem })),
    takeUpTask: assign(({ context }) => ({ variables: ownVariables(context) })),
    /** With no ending given, the task ends as its last step did: with a problem, or with nothing left to do. */
    endTask: assign(({ context }, given: Ending | undefined) => {
      if (!currentTask(context)) return {};
      const { problem, trace } = context;
      const ending = problem && ({ status: "open", gap: gapOf(problem, trace.at(-1)), problem } as const);
      return {
        tasks: withEnding(context, given ?? ending ?? { status: "closed" }),
        problem: undefined,
        wait: undefined,
      };
    }),
    answerAlone: assign(({ context }, ending: Ending) =>
      currentTask(context)?.role === "request"
        ? { tasks: withEnding(context, ending), repliedAt: context.trace.length }
        : {},
    ),
    /** A reminder must not follow an answer. */
    dropOtherSequels: assign(({ context }) => ({
      tasks: context.tasks?.filter((task) => task.ending || task.role !== "sequel" || task === currentTask(context)),
    })),
    countFailure: assign(({ context, event }) => {
      assertEvent(event, "failed");
      const { problem, now } = event;
      const attempts = context.retry?.attempts ?? 0;
      const at = Math.max(now + backOff(attempts, 2 * SECOND, 5 * MINUTE), Number(problem.values?.retryAt ?? 0));
      return { retry: { problem, attempts: attempts + 1, at } };
    }),
    passOver: raise(({ context, event }, step: string) => {
      assertEvent(event, "proposed");
      return {
        ...event,
        type: "finished",
        set: doneByAnother(context, event, step)?.set,
        detail: { doneAlready: true },
      };
    }),
    /** An answer that may be about somebody else reaches the sender only through a person. */
    keepAnswer: assign(({ context: { trace, variables, askFirst }, event: { set, detail } }) => {
      const entry = trace.at(-1);
      if (!set || !entry) return {};
      return {
        trace: trace.with(-1, { ...entry, set, detail: { ...entry.detail, ...detail } }),
        variables: { ...variables, ...set },
        askFirst: askFirst || Object.values(set).some(({ unowned }) => unowned) || undefined,
      };
    }),
    endWait: raise(({ context: { wait }, event }) => {
      assertEvent(event, ["timer", "answered"]);
      return { ...event, type: "finished", outcome: (event.type === "timer" ? wait?.onTime : wait?.onAnswer) ?? "" };
    }),
    ...effects,
  },
});

export const because = (problem: Problem | undefined) => ({ type: "setProblem", params: problem }) as const;
