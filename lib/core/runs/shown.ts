import type { Run } from "./schema.ts";

export function shownRun({ state: _state, ...run }: Run) {
  return run;
}
