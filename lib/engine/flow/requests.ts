import { overlap } from "#engine/decision/quotes.ts";
import { type Asked, readingOf } from "#engine/decision/reading.ts";
import type { CheckedStep } from "./check.ts";
import type { RunContext } from "./run-state.ts";
import { currentTask, type Ending, type Request, requestsOf, type Task, withEnding } from "./tasks.ts";

type Steps = Map<string, CheckedStep>;

/** The run's tasks, with one for each request that the Sort step at the end of its trace has found. */
export function withRequests(context: RunContext, steps: Steps): Task[] {
  const { step: sort = "", reading, category = null } = context.trace.at(-1) ?? {};
  const parent = currentTask(context);
  const nested = parent?.role === "request";
  const others = nested ? requestsOf(context).filter((request) => request !== parent) : [];
  const read = withoutOthers((reading ?? readingOf(category)).requests, others, sort);
  const found = parent ? read : withOwed(read, context.owed ?? [], steps.get(sort));
  const since = context.trace.length;
  const requests = found
    .filter((asked) => !others.some((other) => other.sort === sort && other.category === asked.category))
    .map((asked, place): Request => {
      const branch = branchFor(asked, steps.get(sort), found.length === 1, steps);
      return {
        role: "request",
        id: `${parent?.id ?? ""}${since}-${place}.`,
        since,
        round: nested ? parent.round : since,
        sort,
        ...asked,
        ...(typeof branch === "string" ? { start: branch } : { ending: { ...branch, at: since } }),
      };
    });
  const earlier = withEnding(context, { status: "sorted" }) ?? [];
  return earlier.toSpliced(nested ? (context.tasks?.indexOf(parent) ?? 0) + 1 : 0, 0, ...requests);
}

/** What was open before they wrote again stays open, also if this reading of their mail overlooks it. */
function withOwed(read: Asked[], owed: Asked[], sort: CheckedStep | undefined): Asked[] {
  const overlooked = owed.filter(
    ({ category, quote }) =>
      !read.some((asked) =>
        category === null && quote
          ? asked.quote !== undefined && overlap(asked.quote, quote)
          : asked.category === category,
      ),
  );
  const isKnown = ({ category }: Asked) => sort?.exits.some((exit) => exit.category === category);
  return [...read, ...overlooked.map((asked) => (isKnown(asked) ? asked : { ...asked, category: null }))];
}

/** To a Sort step inside a branch, the requests of the other branches fit no category. */
function withoutOthers(found: Asked[], others: Request[], sort: string): Asked[] {
  // One that this step has a category for, or that is counted already, must not explain away an unknown request.
  const sorted = found.filter(({ category }) => category !== null);
  const unsorted = others.filter(
    (other, place) => other.sort !== sort && ![...sorted, ...others.slice(0, place)].some((one) => isSame(one, other)),
  );
  let elsewhere = unsorted.length;
  const own = found.filter(({ category }) => category !== null || elsewhere-- <= 0);
  return own.length > 0 ? own : [{ category: null }];
}

/** Two calls seldom quote a request to the same letter. */
function isSame(one: Asked, other: Asked): boolean {
  if (one.category !== null && one.category === other.category) return true;
  return !!one.quote && !!other.quote && overlap(one.quote, other.quote);
}

/** The first step of a request's branch, or how it ends with none. */
function branchFor({ category }: Asked, sort: CheckedStep | undefined, alone: boolean, steps: Steps): string | Ending {
  const exit = sort?.exits.find((one) => one.category === category);
  const next = exit?.next;
  if (exit?.route === "agent") return { status: "open", gap: "for-agent" };
  if (exit?.route === "person") return { status: "open", gap: "for-people", problem: keptForPeople(category ?? "") };
  if (category !== null) return next ?? { status: "closed" };
  // Otherwise is meant for a whole mail that fits nothing. Its general answer would not answer one request of several.
  if (next !== undefined && (alone || steps.get(next)?.kind.sorts)) return next;
  return { status: "open", gap: "no-branch", problem: alone ? exit?.unconnected : undefined };
}

function keptForPeople(category: string) {
  const message = `The category "${category}" is kept for people.`;
  return { code: "kept-for-people", message, remedy: "Write the reply yourself, or close it.", values: { category } };
}
