import { History } from "lucide-react";
import { type OutputOf, useAction, useOperation, useViewer } from "@/app/_client/index.ts";
import { Button, Note, toast } from "@/app/_ui/index.ts";
import { useEditor } from "../_editor/editor-state.tsx";
import { useMessages } from "./messages.ts";

type Counts = OutputOf<"countFlowRuns">;

/** Each count in words, or undefined where there is nothing to count. */
export function useRunCounts(): Partial<Record<keyof Counts, string>> {
  const t = useMessages();
  const { id } = useEditor();
  const { data } = useOperation("countFlowRuns", { id }, { live: ["flows", "inbox"] });
  const inWords = (count?: Counts["all"]) =>
    count && count.runs + count.drafts > 0 ? t("older.count", count) : undefined;
  return { older: inWords(data?.older), all: inWords(data?.all) };
}

/** It stays for as long as any mail is on an older version. */
export function OlderRuns() {
  const t = useMessages();
  const { can } = useViewer();
  const { id, info } = useEditor();
  const { older } = useRunCounts();
  const rerunning = useAction("rerunConversations");
  if (!older) return null;

  async function rerun() {
    const answer = await rerunning.run({ flowId: id });
    if (answer) toast.success(t("older.done", { count: answer.rerun }));
  }

  const action = can("approve") && (
    <Button size="sm" pending={rerunning.pending} onClick={rerun}>
      {t("older.rerun")}
    </Button>
  );
  return (
    <Note tone="warning" icon={History} title={t("older.now", { counted: older })} actions={action}>
      {action && t("older.hint", { number: info.published?.number ?? 0 })}
    </Note>
  );
}

/** What a publish or a rollback left behind, for its toast. */
export function useLeftBehind(): (answer: Pick<OutputOf<"publishFlow">, "held" | "older">) => string | undefined {
  const t = useMessages();
  return ({ held, older }) => {
    if (older.runs + older.drafts === 0) return undefined;
    const left = t("older.now", { counted: t("older.count", older) });
    return held > 0 ? `${t("older.held", { count: held })} ${left}` : left;
  };
}
