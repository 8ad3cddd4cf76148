import type { Run } from "#core/runs/schema.ts";
import type { DecidedRequest, Decision } from "#engine/decision/decide.ts";
import type { CheckedStep } from "#engine/flow/check.ts";
import { decisionOf } from "#engine/flow/decision.ts";
import { problemOf, type RunState, rewind } from "#engine/flow/run-state.ts";
import { requestsOf } from "#engine/flow/tasks.ts";
import { stepKind } from "#engine/steps/kinds.ts";
import { type Received, runOf } from "./count-story.ts";
import type { Story } from "./stories.ts";

/** Why a topic's branch did not finish a mail. With `other-request` it did its part, and another topic's did not. */
export type Cause =
  Exclude<Decision["cause"], "one-request" | "several-requests" | "no-reply-needed"> | "acknowledged" | "other-request";

/** The steps of flow versions, by id. */
export type Versions = Map<string, Map<string, CheckedStep>>;

/** `handedOver` is a mail that the workflow answered and still gives to a person. Undefined until a run has decided. */
export function handlingOf(story: Story, mail: Received, versions: Versions) {
  const run = runOf(story, mail);
  const state = run && stateFor(story, run, mail);
  const decision = state && decisionOf(state, problemOf(run));
  if (!run || !state || !decision) return undefined;
  const acknowledging = acknowledgements(state, versions.get(run.flowVersionId));
  const handedOver = decision.route === "workflow" && (acknowledging.size > 0 || state.value === "person");
  return { run, state, decision, acknowledging, handedOver };
}

/** The run as it stood for this mail. One that waits for an answer goes on with the next mail. */
function stateFor(
  { drafts }: Story,
  run: Pick<Run, "id" | "messageId" | "status" | "state">,
  mail: Received,
): RunState {
  // Format 1 stored no value.
  const state = run.status === "done" || run.status === "person" ? { ...run.state, value: run.status } : run.state;
  if (run.messageId === mail.id) return state;
  const repliedAt = drafts.findLast(({ runId, answers }) => runId === run.id && answers === mail.id)?.createdAt;
  const waited = state.trace.findIndex(({ kind, at }) => stepKind(kind)?.waits && at >= (repliedAt ?? Infinity));
  return waited < 0 ? state : rewind(state, waited);
}

/** The places of the requests whose reply leads straight on to a person, which is known before it is approved. */
function acknowledgements(state: RunState, steps: Map<string, CheckedStep> | undefined): Set<number> {
  const leadsToPerson = (name: string | undefined): boolean => {
    const step = steps?.get(name ?? "");
    if (step?.kind.handsOver) return !step.settings.unlessAnswered;
    return step?.exits.length === 1 && !step.kind.waits && leadsToPerson(step.exits[0]?.next);
  };
  const places = requestsOf(state).flatMap(({ ending }, place) =>
    ending?.status === "answered" && leadsToPerson(ending.next) ? place : [],
  );
  return new Set(places);
}

export function causeFor(own: DecidedRequest[], { route, cause }: Decision): Cause | undefined {
  if (route === "workflow") return undefined;
  if (cause === "agent-wanted") return cause;
  return own.find(({ gap }) => gap)?.gap ?? (cause === "upset" ? cause : "other-request");
}
