import { formOf } from "#engine/steps/form.ts";
import { stepKind } from "#engine/steps/kinds.ts";
import { perObject } from "#platform/base/caches.ts";
import type { CheckedStep } from "./check.ts";
import { type Flow, type FlowStep, targetOf } from "./flow.ts";
import { withDefaults } from "./settings.ts";

const TEXTS = /text|address|template/;

/** A step as the engine would see it, even while a setting is half typed, so that its branches stay on the canvas. */
export const outlineOf = perObject((step: FlowStep): CheckedStep | undefined => {
  const kind = stepKind(step.kind);
  if (!kind) return undefined;
  const form = formOf(kind);
  const unfilled = form.flatMap(({ key, required, widget }) => (required && TEXTS.test(widget) ? [[key, ""]] : []));
  const settings = withDefaults(form, { ...Object.fromEntries(unfilled), ...step });
  try {
    kind.provides?.(settings);
    kind.effect?.(settings);
    return { kind, settings, exits: kind.exits(settings).map((exit) => ({ ...exit, next: targetOf(step, exit) })) };
  } catch {
    // No form makes settings this wrong, but an assistant can. The card then shows the check's problem.
    return undefined;
  }
});

export function outlinesOf({ steps }: Pick<Flow, "steps">): Map<string, CheckedStep> {
  return new Map(
    Object.entries(steps).flatMap(([name, step]) => {
      const outline = outlineOf(step);
      return outline ? [[name, outline]] : [];
    }),
  );
}
