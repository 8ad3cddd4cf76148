import type { Branch, BranchRun } from "#engine/steps/agent.ts";
import type { Variables } from "#engine/steps/step.ts";
import { variablesAfter } from "#engine/steps/step.ts";
import type { RunInput } from "./advance.ts";
import type { CheckedStep, StepExit } from "./check.ts";
import type { CompiledFlow } from "./compile.ts";
import { gapOf } from "./decision.ts";
import { effectOf } from "./effects.ts";
import { followUpsFrom, stepsFrom } from "./graph.ts";
import { repeatsTemplate } from "./holds.ts";
import type { News } from "./machine-setup.ts";
import { type RunState, recorded, stateKey, type TraceEntry } from "./run-state.ts";
import { requestsOf } from "./tasks.ts";

type Steps = Map<string, CheckedStep>;
/** The category to pick at each Sort step on the way to a branch. */
type Choices = Map<string, string | null>;

type RunStep = (flow: CompiledFlow, at: RunState, input: RunInput, part: "run" | "work") => Promise<News>;

/** Tags and assignments stay in the inbox, so they keep no branch from the agent. */
const acts = (step: CheckedStep) => ![undefined, "tag", "assign"].includes(effectOf(step)?.kind);
const onlyReads = (step: CheckedStep) => !acts(step) && !step.kind.handsOver && !step.kind.closes;
const isTemplate = (step: CheckedStep | undefined) => step?.kind.answers === "by-template";

/**
 * The branches that an agent may run: those below the Sort step that the mail came to, so that the conditions before
 * that hold, which can get to a template by only reading. One that has had its say in this reply is left out.
 */
export function branchesFor(flow: CompiledFlow, at: RunState, input: RunInput, runStep: RunStep): Branch[] {
  const { steps } = flow;
  const before = at.trace.slice(0, at.tasks?.[0]?.round ?? 0);
  const root = before.pop();
  if (!root || !steps.get(root.step)?.kind.sorts) return [];
  const spent = requestsOf(at).filter(
    ({ ending }) => ending?.status === "answered" || (ending?.status === "open" && ending.gap === "written-back"),
  );
  const branches = new Map<string, Branch>();
  const sorts = new Map<string, Choices>([[root.step, new Map()]]);
  for (const [sort, earlier] of sorts) {
    const { kind, settings, exits } = steps.get(sort) as CheckedStep;
    for (const { category = null, route, next } of exits) {
      if (route === "person" || next === undefined) continue;
      const choices = new Map([...earlier, [sort, category]]);
      const reached = stepsFrom([next], steps, (_exit, step) => onlyReads(step) && !step.kind.sorts);
      for (const [name, step] of reached) if (step.kind.sorts && !sorts.has(name)) sorts.set(name, choices);
      if (category === null || ![...reached.values()].some(isTemplate)) continue;
      if (spent.some((request) => request.sort === sort && request.category === category)) continue;
      const name = branches.has(category) ? `${category} (${sort})` : category;
      branches.set(name, {
        name,
        description: kind.categories?.(settings)[category]?.description ?? "",
        takes: [...new Set([...reached.values()].flatMap((step) => step.kind.takes?.(step.settings) ?? []))],
        run: (given) => runBranch(flow, before, root, choices, { ...input, given }, runStep),
      });
    }
  }
  return [...branches.values()];
}

/** Goes round the machine, so nothing that a step asks for is carried out. */
async function runBranch(
  flow: CompiledFlow,
  before: TraceEntry[],
  root: TraceEntry,
  choices: Choices,
  input: RunInput,
  runStep: RunStep,
): Promise<BranchRun> {
  // A model call in here would escape the agent's limits.
  const { lookup, attachments, conversation, wroteBefore, keepFiles } = input.ports;
  const reading = { ...input, ports: { lookup, attachments, conversation, wroteBefore, keepFiles } };
  const known = variablesAfter(before);
  const found: Variables = {};
  let trace = before;
  for (let name: string | undefined = root.step; name !== undefined; ) {
    const step = flow.steps.get(name) as CheckedStep;
    const choice = choices.get(name);
    if (step.kind.closes || (step.kind.sorts && choice === undefined)) break;
    if (acts(step) && !isTemplate(step) && !step.kind.handsOver) return { found, withheld: "acts" };

    const state = { value: { [stateKey(name)]: "running" as const }, variables: { ...known, ...found }, trace };
    let news: News = choice === undefined ? await runStep(flow, state, reading, "run") : sorted(step, choice);
    if (news.type === "deferred") news = await runStep(flow, state, reading, "work");
    // The root's entry keeps what was read of the sender's mood.
    const report = name === root.step ? { ...news, reading: root.reading } : news;
    trace = recorded(trace, { step: name, kind: step.kind.kind, at: input.now }, report);
    Object.assign(step.kind.sorts ? known : found, news.set);

    const outcome = "outcome" in news ? news.outcome : undefined;
    const exit: StepExit | undefined = step.exits.find((one) => one.outcome === outcome);
    if (news.type === "proposed") {
      if (repeatsTemplate(news.propose, input.facts)) return { found, withheld: "sent-before" };
      if (sendsFrom(exit?.next, flow.steps)) return { found, withheld: "acts" };
      return { found, reply: news.propose, followUps: followUpsFrom(exit?.next, flow.steps) };
    }
    name = exit?.next;
    const problem = "problem" in news ? news.problem : name === undefined ? exit?.unconnected : undefined;
    if (problem) return gapOf(problem, trace.at(-1)) === "for-people" ? { forPeople: problem } : { found, problem };
  }
  return { found, withheld: "no-text" };
}

function sorted({ exits }: CheckedStep, category: string | null): News {
  const outcome = exits.find((exit) => exit.category === category)?.outcome ?? "";
  return {
    type: "finished",
    outcome,
    set: category === null ? {} : { category: { value: category, origin: "template" } },
  };
}

/** A text that comes before a forward or a webhook may well say that the matter has been passed on. */
function sendsFrom(start: string | undefined, steps: Steps): boolean {
  const following = stepsFrom([start], steps, ({ newMail }) => !newMail);
  return [...following.values()].some((step) => ["forward", "webhook"].includes(effectOf(step)?.kind ?? ""));
}

/** The steps that mail comes to only in a category that is switched to people, or drawn to one with no reply at all. */
export function keptForPeople({ definition, steps }: CompiledFlow): Set<string> {
  const isKept = ({ category, route, next }: StepExit) => {
    if (typeof category !== "string" || route === "person") return route === "person";
    const kinds = [...stepsFrom([next], steps).values()].map(({ kind }) => kind);
    return kinds.some(({ handsOver }) => handsOver) && !kinds.some(({ answers }) => answers);
  };
  const open = stepsFrom([definition.start], steps, (exit) => !isKept(exit));
  return new Set([...stepsFrom([definition.start], steps).keys()].filter((name) => !open.has(name)));
}
