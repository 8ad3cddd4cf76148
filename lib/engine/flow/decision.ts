import { type AgentResult, type Decision, decide, type Gap, type Situation } from "#engine/decision/decide.ts";
import { stillOpen } from "#engine/decision/explain.ts";
import { NO_MODEL } from "#engine/steps/common.ts";
import { stepKind } from "#engine/steps/kinds.ts";
import type { Problem } from "#platform/base/errors.ts";
import { TEMPLATE_REPEATED } from "./holds.ts";
import { lastCategory, type RunContext, type RunState, type TraceEntry } from "./run-state.ts";
import { currentTask, hasReplied, requestsOf, type Task, takeOverOf } from "./tasks.ts";

/** What a run's tasks amount to, once each request has been through its branch. */
export function decisionIn(context: RunContext): Decision | undefined {
  const requests = requestsOf(context).map(({ category, quote, settled, ending }) => {
    if (!ending || ending.status === "sorted") return undefined;
    const { status } = ending;
    const result = status === "open" ? { status, gap: ending.gap, problem: ending.problem } : { status };
    return { category, quote, settled, sent: status === "answered" && ending.sent, ...result };
  });
  if (requests.length === 0 || !requests.every((request) => request !== undefined)) return undefined;
  return decide({ ...readingIn(context), requests, agentWanted: context.agentWanted, agent: agentResultOf(context) });
}

/** The decision of any stored run. Undefined while it is being made. */
export function decisionOf(state: RunState, problem = state.problem): Decision | undefined {
  const stopped = state.value === "person";
  return decisionIn(state) ?? (state.tasks?.length && !stopped ? undefined : decisionByTrace(state, problem));
}

/** Whether the current task's text is only a part of the reply, or may be. */
export function joinsTexts(context: RunContext): boolean {
  const task = currentTask(context);
  if (!task || task.role === "sequel") return false;
  const { upset, moodHeeded } = readingIn(context);
  const others = context.tasks?.some((other) => other !== task && !other.ending) || requestsOf(context).length > 1;
  return task.role === "take-over" || others || (upset === true && !moodHeeded);
}

/** What the steps of this round have made of the mail as a whole, apart from its requests. */
export function readingIn({ trace, tasks }: RunContext): Omit<Situation, "requests" | "agent"> {
  const read: ReturnType<typeof readingIn> = {};
  for (const { reading, heedsMood } of trace.slice(Math.max(0, (tasks?.[0]?.round ?? 0) - 1))) {
    if (reading?.upset) read.upset = true;
    if (reading?.urgent) read.urgent = true;
    if (reading?.unchecked) read.unchecked = true;
    if (reading?.aside) read.aside ??= reading.aside;
    if (reading?.reason) read.reason ??= reading.reason;
    if (heedsMood) read.moodHeeded = true;
  }
  return read;
}

function agentResultOf(context: RunContext): AgentResult {
  const { ending } = takeOverOf(context) ?? {};
  if (!ending) return { status: "untried" };
  if (ending.status === "answered") return { status: "answered", leftOpen: [], ...ending.text?.coverage };
  return { status: ending.status === "open" && ending.gap === "failed" ? "gave-up" : "absent" };
}

/** With no Sort step, a mail is one request. So is automated mail, and any that format 1 stored. */
function decisionByTrace({ trace, value }: RunState, problem: Problem | undefined): Decision | undefined {
  const category = lastCategory(trace);
  const answering = trace.find(({ kind }) => stepKind(kind)?.answers);
  const one = (request: Situation["requests"][number], agent: AgentResult = { status: "untried" }) =>
    decide({ requests: [request], agent });
  if (
    answering &&
    stepKind(answering.kind)?.takesOver &&
    (answering.outcome || problem || answering.rung === "agent")
  ) {
    const failed = value === "person" && (problem?.code === NO_MODEL.code ? "absent" : "gave-up");
    const agent: AgentResult = answering.outcome
      ? { status: "answered", leftOpen: [] }
      : { status: failed || "untried" };
    return one({ category, status: "open", gap: "for-agent" }, agent);
  }
  if (answering?.outcome && problem?.code !== TEMPLATE_REPEATED.code) return one({ category, status: "answered" });
  if (problem)
    return one({ category, status: "open", gap: gapOf(problem, trace.at(-1)), problem }, { status: "absent" });
  return value === "done" ? one({ category, status: "closed" }) : undefined;
}

/** Why the step of this entry left its request open. */
export function gapOf(problem: Problem, entry: TraceEntry | undefined): Gap {
  if (problem.code === TEMPLATE_REPEATED.code) return "written-back";
  if (problem.lacksData) return "lacks-data";
  if (problem.code === NO_MODEL.code || entry?.outcome !== undefined) return "for-people";
  return stepKind(entry?.kind)?.handsOver ? "for-people" : "failed";
}

/** Why the mail needs a person once its tasks are done, if it does. */
export function reasonForPerson(context: RunContext): Problem | undefined {
  const problemsOf = (tasks: (Task | undefined)[]) =>
    tasks.flatMap((task) => (task?.ending?.status === "open" ? (task.ending.problem ?? []) : []));
  const afterReply = together(problemsOf(context.tasks?.filter(({ role }) => role === "sequel") ?? []));
  const decision = decisionIn(context);
  if (decision?.route !== "person") return afterReply;
  if (hasReplied(context))
    return (decision.requests.some(({ status }) => status === "open") && stillOpen(decision)) || afterReply;
  const takeOver = takeOverOf(context);
  const own = decision.requests.flatMap(({ gap, problem }) => (gap === decision.cause ? (problem ?? []) : []));
  const [agents] = takeOver?.start ? problemsOf([takeOver]) : [];
  return (
    (decision.agent === "gave-up" ? agents : undefined) ?? together(own) ?? agents ?? stillOpen(decision) ?? NO_AGENT
  );
}

/** The notes of several hand-overs are all for the same reader. */
function together(problems: Problem[]): Problem | undefined {
  const [first] = problems;
  const notes = new Set(problems.flatMap(({ values }) => values?.note ?? []));
  if (!first || notes.size < 2) return first;
  const note = [...notes].join("\n");
  return { ...(problems.find(({ values }) => values?.note) ?? first), message: note, values: { note } };
}

const NO_AGENT: Problem = {
  code: "no-agent",
  message: "No agent can take this mail.",
  remedy: "Write the reply yourself, or add an Agent step at the Sort step's Otherwise.",
};
