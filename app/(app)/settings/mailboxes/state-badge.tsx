import type { OutputOf } from "@/app/_client/index.ts";
import { Badge } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

export type ListedMailbox = OutputOf<"listMailboxes">["items"][number];

const TONES = {
  sample: "warning",
  healthy: "success",
  connecting: "neutral",
  problem: "danger",
  cannotSend: "danger",
} as const;

export function StateBadge({ mailbox: { sample, healthy, cannotSend, problem } }: { mailbox: ListedMailbox }) {
  const t = useMessages();
  const state = sample
    ? "sample"
    : healthy
      ? "healthy"
      : cannotSend
        ? "cannotSend"
        : problem
          ? "problem"
          : "connecting";
  return <Badge tone={TONES[state]}>{t(`state.${state}`)}</Badge>;
}
