import type { Draft } from "./schema.ts";

/** Everybody who gets it, once each. */
export function recipientsOf({ to, cc, bcc }: Pick<Draft, "to" | "cc" | "bcc">): string[] {
  return [...new Set([to, ...cc, ...bcc])].filter(Boolean);
}

/** It holds the original's files among its own attachments, where they can be removed. A flow's adds them as it leaves. */
export function isForwardByHand({ kind, step }: Pick<Draft, "kind" | "step">): boolean {
  return kind === "forward" && step === null;
}
