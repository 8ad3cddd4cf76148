import { calledBy, innerName } from "./calls.ts";
import type { Flow } from "./flow.ts";
import { asList } from "./settings.ts";

const MISSING = "missing:";

export function attachmentsOf({ steps }: Pick<Flow, "steps">): { step: string; id: string }[] {
  return Object.entries(steps).flatMap(([name, step]) => [
    ...asList(step.attachments).map((id) => ({ step: name, id: String(id) })),
    ...attachmentsOf(calledBy(step) ?? { steps: {} }).map((one) => ({ ...one, step: innerName(name, one.step) })),
  ]);
}

/** Puts a stand-in for each of these files, by id, so that its step warns of it by name until it is attached again. */
export function withMissingFiles<Whole extends Pick<Flow, "steps">>(flow: Whole, names: Map<string, string>): Whole {
  const standIn = (id: unknown) => (names.has(String(id)) ? MISSING + names.get(String(id)) : id);
  const steps = Object.entries(flow.steps).map(([name, step]) => {
    const copy = calledBy(step);
    if (copy) return [name, { ...step, flow: withMissingFiles(copy, names) }];
    return [name, Array.isArray(step.attachments) ? { ...step, attachments: step.attachments.map(standIn) } : step];
  });
  return { ...flow, steps: Object.fromEntries(steps) };
}

/** The best name for a file that is not stored here. */
export function nameOfMissing(id: string): string {
  return id.startsWith(MISSING) ? id.slice(MISSING.length) : id;
}
