import type { Draft } from "../db/schema/drafts.ts";

/** A person or their assistant has put work or a decision into this draft, and it has not left yet. */
export function workedOn({ status, runId, revision, decidedBy }: Draft): boolean {
  const unsent = status === "pending" || status === "approved" || status === "failed";
  return unsent && (runId === null || revision > 1 || decidedBy !== null);
}
