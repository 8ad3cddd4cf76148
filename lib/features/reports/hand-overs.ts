import { gapOf } from "#engine/flow/decision.ts";
import { problemOf } from "#engine/flow/run-state.ts";
import { requestsOf } from "#engine/flow/tasks.ts";
import { type Received, runOf } from "./count-story.ts";
import { type Cause, causeFor, handlingOf, type Versions } from "./handling.ts";
import type { Story } from "./stories.ts";

/** Why a person had to take a mail, and the step at which that was settled. */
export interface HandOver {
  cause: Exclude<Cause, "other-request"> | "rejected" | "no-run";
  flowId: string | null;
  step: string | null;
  category: string | null;
}

/** A mail has one reason, however many requests it holds. */
export function handOverOf(story: Story, mail: Received, versions: Versions): HandOver | undefined {
  if (!runOf(story, mail)) return { cause: "no-run", flowId: null, step: null, category: null };
  const handling = handlingOf(story, mail, versions);
  if (!handling) return undefined;
  const { run, state, decision, acknowledging, handedOver } = handling;
  const requests = requestsOf(state);
  const reason = (cause: HandOver["cause"], step: string | null | undefined, place = 0): HandOver => ({
    cause,
    flowId: run.flowId,
    step: step ?? null,
    category: decision.requests[place]?.category ?? null,
  });
  /** The last step of a request's branch. That of one with no branch is its Sort step. */
  const endOf = (place: number) => {
    const { id = "", ending } = requests[place] ?? {};
    const walked = state.trace.slice(0, ending?.at);
    return walked.findLast(({ task }) => task === undefined || id.startsWith(task))?.step;
  };

  if (handedOver) {
    const [place = 0] = acknowledging;
    if (acknowledging.size > 0) return reason("acknowledged", endOf(place), place);
    const last = state.trace.at(-1);
    const problem = problemOf(run);
    return reason(problem ? gapOf(problem, last) : "for-people", last?.step);
  }
  if (decision.route === "person") {
    const own = decision.requests.filter(({ gap }) => gap === decision.cause);
    const cause = causeFor(own, decision);
    if (!cause || cause === "other-request") return undefined;
    const place = own[0] ? decision.requests.indexOf(own[0]) : 0;
    const atSort = own.length === 0 || cause === "no-branch";
    return reason(cause, (atSort && requests[place]?.sort) || endOf(place), place);
  }
  const last = story.drafts.findLast(({ runId, answers, kind }) => runId && answers === mail.id && kind === "reply");
  // Discarding a send that failed says nothing about its text.
  return last?.status === "rejected" && last.approvedRevision === null ? reason("rejected", last.step) : undefined;
}
