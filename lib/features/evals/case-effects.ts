import type { CompiledFlow } from "#engine/flow/compile.ts";
import { type Effect, effectOf, isReply, type Moment } from "#engine/flow/effects.ts";
import type { Halt, TraceEntry } from "#engine/flow/run-state.ts";
import { type Prospect, prospect } from "#features/replay/outlook/changes.ts";

/**
 * What a run's steps are set to do: those that it passed up to its first wait, and those that are sure to follow if
 * nobody answers. It goes by settings alone, so a live run and a dry one agree, whatever held or released their drafts.
 */
export function effectsOfRun(
  { steps }: CompiledFlow,
  trace: TraceEntry[],
  halt: Halt["type"],
  automated: boolean,
): Effect[] {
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
  const effects = passed.flatMap((step) => effectOf(step) ?? []).filter((effect) => !(automated && isReply(effect)));
  if (asks || next?.exits.length || next?.settings.unlessAnswered) effects.push({ kind: "unknown" });
  else if (handedOver || next?.kind.handsOver) effects.push({ kind: "person" });
  // Trying other instructions is what cases are for.
  return effects.map((effect) => (isReply(effect) && effect.kind !== "reply" ? { kind: effect.kind } : effect));
}

export function inTheirPlaces(effects: Effect[]): Prospect[] {
  const wait = effects.findIndex(({ kind }) => kind === "wait");
  const momentAt = (position: number): Moment => (wait >= 0 && position > wait ? "time" : "now");
  return effects.map((effect, position) => prospect(momentAt(position), effect));
}
