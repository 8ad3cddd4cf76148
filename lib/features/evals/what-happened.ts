import { and, eq, inArray, type SQL } from "drizzle-orm";
import { drafts } from "#core/outbox/schema.ts";
import { type Run, runs } from "#core/runs/schema.ts";
import { shownDecision } from "#core/runs/shown.ts";
import { compiledVersion } from "#core/runs/versions.ts";
import { decisionOf } from "#engine/flow/decision.ts";
import { type Effect, isReply } from "#engine/flow/effects.ts";
import { rewind } from "#engine/flow/run-state.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { sorts } from "#engine/steps/kinds.ts";
import { agentEvents } from "#features/agent/schema.ts";
import { SortroomError } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import { effectsOfRun, inTheirPlaces } from "./case-effects.ts";
import type { EvalCase, Expected } from "./schema.ts";

/** What a dry run of the same flow must come to, for the mail with which the run began. */
export async function whatHappened(store: Store, run: Run, mail: Mail): Promise<Expected> {
  if (run.status === "working" && run.halt.type === "work") throw stillWorking();
  const { flow } = await compiledVersion(store, run.flowVersionId);
  const wait = run.state.trace.findIndex(({ step }) => flow.steps.get(step)?.kind.waits);
  const untilWait = wait < 0 ? run.state.trace : run.state.trace.slice(0, wait + 1);
  const request = await firstRequest(store, run.conversationId, eq(runs.id, run.id));
  const asked = request && request.visit < untilWait.length ? request : undefined;
  // A dry run stops where the agent asks, so what came after cannot be expected of it.
  const trace = untilWait
    .slice(0, asked && asked.visit + 1)
    .map((entry, visit) => (visit === asked?.visit ? { ...entry, outcome: undefined } : entry));
  const sorted = trace.filter((entry) => sorts(entry) && entry.outcome);
  const stop = asked?.visit ?? wait;
  const state = stop < 0 ? run.state : rewind(run.state, stop);
  const decision = stop < 0 ? (shownDecision(run) ?? undefined) : decisionOf(state);
  const [main, ...also] = decision?.requests.map(({ category }) => category) ?? [];
  const last = sorted.findLast((entry) => entry.category)?.category ?? null;
  const read = sorted.length === 0 ? undefined : { category: also.length > 0 ? main : last, also: decision && also };

  const [rejected] = await store.db
    .select({ id: drafts.id })
    .from(drafts)
    .where(and(eq(drafts.conversationId, run.conversationId), eq(drafts.runId, run.id), eq(drafts.status, "rejected")));
  // A person turned the draft or the call down, so it is no example to follow.
  if (rejected || asked?.denied) return read ?? { outcome: "person" };
  // No flow does by itself what a person asked for, and a case does not know which templates have gone out.
  if (decision?.cause === "agent-wanted") return { ...read, route: "agent" };
  if (read && decision?.requests.some(({ gap }) => gap === "written-back")) return read;

  const halt = asked ? "ask" : run.halt.type;
  const effects = effectsOfRun(flow, { state: { ...state, trace }, decision }, halt, Boolean(mail.automated));
  const decided = { ...read, route: decision?.route, effects };
  return asked ? { ...decided, asksFor: asked.name } : { ...decided, outcome: outcomeFor(effects) };
}

/** Whether a forward or a webhook waits for approval is for `effects` to check. */
function outcomeFor(effects: Effect[]): Expected["outcome"] {
  const first = inTheirPlaces(effects).flatMap(({ when, effect }) => (when === "now" ? effect : []));
  if (first.some(isReply)) return "reply";
  if (first.some(({ kind, automatic }) => kind === "unknown" || automatic !== undefined)) return undefined;
  return first.some(({ kind }) => kind === "person") ? "person" : "done";
}

/** A case saved in format 1 expects the reply that came after an approved call, which no dry run reaches. */
export async function upToTheCall(store: Store, { source, expected, conversationId, messageId }: EvalCase) {
  if (source !== "saved" || expected.outcome !== "reply" || expected.effects || !conversationId) return expected;
  const asked = await firstRequest(store, conversationId, eq(runs.messageId, messageId ?? ""));
  return asked && !asked.denied ? { ...expected, outcome: undefined, asksFor: asked.name } : expected;
}

async function firstRequest(store: Store, conversationId: string, ofRun: SQL) {
  const { visit, event, type } = agentEvents;
  const [first, second] = await store.db
    .select({ visit, event })
    .from(agentEvents)
    .innerJoin(runs, eq(runs.id, agentEvents.runId))
    .where(and(eq(agentEvents.conversationId, conversationId), inArray(type, ["request", "decision"]), ofRun))
    .orderBy(agentEvents.id)
    .limit(2);
  if (first?.event.type !== "request") return undefined;
  return {
    name: first.event.name,
    visit: first.visit,
    denied: second?.event.type === "decision" && !second.event.approved,
  };
}

function stillWorking(): SortroomError {
  return new SortroomError("conflict", {
    code: "case-still-working",
    message: "This mail is still being handled.",
    remedy: "Save it once its run has ended.",
  });
}
