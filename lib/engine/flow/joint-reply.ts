import { stillOpen } from "#engine/decision/explain.ts";
import { joinProposals } from "#engine/decision/one-reply.ts";
import type { Proposal } from "#engine/steps/step.ts";
import type { CheckedStep } from "./check.ts";
import { decisionIn, reasonForPerson } from "./decision.ts";
import { followUpsFrom, reachableFrom } from "./graph.ts";
import type { RunContext, RunState } from "./run-state.ts";
import { type Ending, hasReplied, requestsOf, roundOf, type Task } from "./tasks.ts";

type Written = Task & { ending: Extract<Ending, { status: "answered" }> & { text: Proposal } };

/** The tasks whose texts wait to be joined. */
export function writtenTasks(context: RunContext): Written[] {
  if (hasReplied(context)) return [];
  return roundOf(context).filter((task): task is Written => task.ending?.status === "answered" && !!task.ending.text);
}

/** The step that a joint reply is filed under, and that a redo begins at: the last to write. */
export function lastWriter(context: RunContext): string | undefined {
  return roundOf(context)
    .flatMap(({ ending }) => (ending?.status === "answered" ? ending.step : []))
    .at(-1);
}

/** The step of the draft that the run waits to see sent. */
export function awaitedStep(state: RunState): string | undefined {
  return state.value === "delivering" ? lastWriter(state) : state.trace.at(-1)?.step;
}

/** Whether the agent's text stands in place of the branches'. */
export const isRewritten = (context: RunContext) =>
  writtenTasks(context).some(({ ending }) => ending.text.coverage?.replaces);

/** The texts so far as one reply, which warns of whatever it leaves open. `name` is the recipient's. */
export function jointReply(context: RunContext, name: string): Proposal {
  const textsBy = (role: Task["role"]) =>
    writtenTasks(context).flatMap((task) => (task.role === role ? task.ending.text : []));
  const agents = textsBy("take-over");
  const branches = isRewritten(context) ? [] : textsBy("request");
  const decision = decisionIn(context);
  // An apology comes before the facts.
  const reply = joinProposals(decision?.upset ? [...agents, ...branches] : [...branches, ...agents], name);
  const open = decision?.route === "person" && (stillOpen(decision) ?? reasonForPerson(context));
  return open
    ? { ...reply, partial: true, notes: { ...reply.notes, warnings: [open, ...(reply.notes?.warnings ?? [])] } }
    : reply;
}

/** Adds what follows each text in its branch. Those that can wait come last, so that they hold up no other. */
export function withSequels(context: RunContext, steps: Map<string, CheckedStep>): Task[] {
  const waitsAfter = (start: string) => [...reachableFrom(start, steps)].some((name) => steps.get(name)?.kind.waits);
  const written = writtenTasks(context);
  const agentHasWritten = written.some(({ role }) => role === "take-over");
  const since = context.trace.length;
  const startsAfter = ({ ending }: Task) => {
    if (ending?.status === "answered") return [ending.next, ...(ending.text?.followUps ?? [])];
    // The acknowledgement went out earlier, and the agent's answer does not do the colleague's work.
    return ending?.status === "open" && agentHasWritten ? followUpsFrom(ending.next, steps) : [];
  };
  const sequels = roundOf(context)
    .flatMap((task) =>
      startsAfter(task).flatMap((start, place): Task[] => {
        if (start === undefined || (agentHasWritten && steps.get(start)?.kind.takesOver)) return [];
        const category = task.role === "request" ? task.category : (requestsOf(context)[0]?.category ?? null);
        return [{ role: "sequel", id: `${task.id}s${place}.`, since, round: task.round, category, start }];
      }),
    )
    .filter(({ start }, place, all) => all.findIndex((other) => other.start === start) === place)
    .sort((one, other) => Number(waitsAfter(one.start ?? "")) - Number(waitsAfter(other.start ?? "")));
  return (context.tasks ?? []).toSpliced(roundOf(context).length, 0, ...sequels);
}
