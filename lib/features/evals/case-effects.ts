import type { Decision } from "#engine/decision/decide.ts";
import type { CompiledFlow } from "#engine/flow/compile.ts";
import { type Effect, effectOf, isReply, keyOf, type Moment } from "#engine/flow/effects.ts";
import type { Halt, RunContext, TraceEntry } from "#engine/flow/run-state.ts";
import { type Prospect, prospect } from "#features/replay/outlook/changes.ts";

/** With these causes, the run goes on past a branch that stopped or has written its text. */
const BEYOND_THE_BRANCH: Decision["cause"][] = ["upset", "lacks-data", "written-back"];

/** What a run's steps are set to do. It goes by settings alone, so a live run and a dry one agree, whatever held or released their drafts. */
export function effectsOfRun(
  flow: CompiledFlow,
  { state, decision }: { state: RunContext; decision: Decision | undefined },
  halt: Halt["type"],
  automated: boolean,
): Effect[] {
  const joint = decision && state.tasks && (decision.requests.length > 1 || BEYOND_THE_BRANCH.includes(decision.cause));
  const effects = joint ? untilJointReply(flow, state, decision) : alongOnePath(flow, state.trace, halt);
  return (
    effects
      .filter((effect) => !(automated && isReply(effect)))
      // Trying other instructions is what cases are for.
      .map((effect) => (isReply(effect) && effect.kind !== "reply" ? { kind: effect.kind } : effect))
  );
}

/** A live run has not got further while its reply waits. The order of the branches is the model's, so it is not kept. */
function untilJointReply({ steps }: CompiledFlow, { trace, repliedAt }: RunContext, { route }: Decision): Effect[] {
  const passed = trace.slice(0, repliedAt).flatMap(({ step, outcome }) => (outcome && steps.get(step)) || []);
  const effects = [...new Set(passed)]
    .flatMap((step) => effectOf(step) ?? [])
    .map((effect) => (effect.kind === "reply" ? { ...effect, automatic: false } : effect));
  effects.sort((one, other) => Number(keyOf(one) > keyOf(other)) - Number(keyOf(one) < keyOf(other)));
  return route === "person" ? [...effects, { kind: "person" }] : effects;
}

/** The steps that it passed up to its first wait, and those that are sure to follow if nobody answers. */
function alongOnePath({ steps }: CompiledFlow, trace: TraceEntry[], halt: Halt["type"]): Effect[] {
  const end = trace.findIndex(({ step, outcome }) => outcome === undefined || steps.get(step)?.kind.waits);
  const passed = (end < 0 ? trace : trace.slice(0, end)).flatMap(({ step }) => steps.get(step) ?? []);
  const stop = steps.get(trace[end]?.step ?? "");
  let exit = stop ? undefined : passed.at(-1)?.exits.find(({ outcome }) => outcome === trace.at(-1)?.outcome);
  let next = stop?.kind.waits ? stop : steps.get(exit?.next ?? "");
  const handedOver = !next && halt === "person" && (stop ?? exit?.unconnected) !== undefined;
  const asks = !next && halt === "ask";
  while (next && effectOf(next) && !passed.includes(next)) {
    passed.push(next);
    exit = next.exits.find(({ newMail }) => !newMail);
    next = steps.get(exit?.next ?? "");
  }
  const effects = passed.flatMap((step) => effectOf(step) ?? []);
  if (asks || next?.exits.length || next?.settings.unlessAnswered) effects.push({ kind: "unknown" });
  else if (handedOver || next?.kind.handsOver) effects.push({ kind: "person" });
  return effects;
}

export function inTheirPlaces(effects: Effect[]): Prospect[] {
  const wait = effects.findIndex(({ kind }) => kind === "wait");
  const momentAt = (position: number): Moment => (wait >= 0 && position > wait ? "time" : "now");
  return effects.map((effect, position) => prospect(momentAt(position), effect));
}
