import type { Flow } from "./flow.ts";
import { asList } from "./settings.ts";

const MISSING = "missing:";

export function attachmentsOf({ steps }: Flow): { step: string; id: string }[] {
  return Object.entries(steps).flatMap(([step, { attachments }]) =>
    asList(attachments).map((id) => ({ step, id: String(id) })),
  );
}

/** Puts a stand-in for each of these files, by id, so that its step warns of it by name until it is attached again. */
export function withMissingFiles(flow: Flow, names: Map<string, string>): Flow {
  const standIn = (id: unknown) => (names.has(String(id)) ? MISSING + names.get(String(id)) : id);
  const steps = Object.entries(flow.steps).map(([name, step]) => [
    name,
    Array.isArray(step.attachments) ? { ...step, attachments: step.attachments.map(standIn) } : step,
  ]);
  return { ...flow, steps: Object.fromEntries(steps) };
}

/** The best name for a file that is not stored here. */
export function nameOfMissing(id: string): string {
  return id.startsWith(MISSING) ? id.slice(MISSING.length) : id;
}
