import { rulesOf } from "#engine/flow/anonymous.ts";
import type { CheckedStep } from "#engine/flow/check.ts";
import type { CompiledFlow } from "#engine/flow/compile.ts";
import { type Effect, effectOf, isReply } from "#engine/flow/effects.ts";
import { perObject } from "#platform/base/caches.ts";
import { shortHash } from "#platform/base/hash.ts";

type Way = Pick<CheckedStep["exits"][number], "next" | "unconnected">;

const outlines = perObject((_flow: CompiledFlow) => new Map<string, Effect[]>());

/** All that can happen from an exit on, for where the mail that decides it is not at hand. */
export function outlineFrom(flow: CompiledFlow, way: Way): Effect[] {
  const key = JSON.stringify([way.next, way.unconnected?.code]);
  const outline = outlines(flow).get(key) ?? walk(flow, way);
  outlines(flow).set(key, outline);
  return outline;
}

function walk({ steps }: CompiledFlow, first: Way): Effect[] {
  const numbers = new Map<CheckedStep, number>();
  const effects: Effect[] = [];
  let reachesPerson = false;
  function numberOf({ next, unconnected }: Way): number | string {
    const step = steps.get(next ?? "");
    if (step && step.exits.length > 0) {
      if (!numbers.has(step)) numbers.set(step, numbers.size);
      return numbers.get(step) ?? 0;
    }
    const spared = step?.settings.unlessAnswered && effects.some(isReply);
    const handsOver = step ? step.kind.handsOver === true && !spared : unconnected !== undefined;
    reachesPerson ||= handsOver;
    return handsOver ? "person" : "end";
  }

  const wiring: unknown[] = [numberOf(first)];
  for (const step of numbers.keys()) {
    const [effect, { rules, exits }] = [effectOf(step), rulesOf(step)];
    if (effect) effects.push(effect);
    wiring.push(effect?.kind ?? rules, exits.map(numberOf));
  }
  if (reachesPerson) effects.push({ kind: "person" });
  if ([...numbers.keys()].some(({ exits }) => exits.length > 1))
    effects.push({ kind: "sorting", rest: shortHash(JSON.stringify(wiring)) });
  return effects;
}
