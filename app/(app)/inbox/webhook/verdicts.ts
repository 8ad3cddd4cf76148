import { CheckCheck, RotateCw } from "lucide-react";
import type { Command } from "@/app/_client/index.ts";
import type { Draft } from "../conversation.ts";
import { useMessages } from "./messages.ts";

type Verdicts = Partial<Record<"approve" | "arrived" | "sendAgain", Command>>;

/** How the verdicts differ for a request that changes something. What could do it twice has no key. */
export function useChangeVerdicts(
  draft: Draft | undefined,
  { approve, sendAgain }: Verdicts,
  askWhatHappened: () => void,
): Verdicts {
  const t = useMessages();
  const change = draft?.notes.change;
  if (!change) return {};
  const done = (label: string) => ({ label, icon: CheckCheck, run: askWhatHappened });
  if (sendAgain) return { arrived: done(t("done")), sendAgain: { ...sendAgain, label: t("notDone") } };
  const arrived = done(t("doneAlready"));
  if (!change.repeats || !approve || draft.status !== "pending") return { arrived };
  return { arrived, approve: undefined, sendAgain: { label: t("twice"), icon: RotateCw, run: approve.run } };
}
