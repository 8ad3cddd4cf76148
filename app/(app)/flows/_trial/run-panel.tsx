import { Play } from "lucide-react";
import { useEffect } from "react";
import { useOperation } from "@/app/_client/index.ts";
import { Button, LinkButton, Loading, ProblemNote } from "@/app/_ui/index.ts";
import { useEditor } from "../_editor/editor-state.tsx";
import { Panel } from "../_editor/panel.tsx";
import type { ToolProps } from "../_editor/view.ts";
import { useMessages } from "./messages.ts";
import { pathOf, TrialView } from "./trial-view.tsx";

/** A run that really happened, on the version that it ran on. */
export function RunPanel({
  runId,
  show,
  onTry,
  onClose,
}: ToolProps & { runId: string; onTry(messageId: string): void }) {
  const t = useMessages();
  const { editable } = useEditor();
  const { data: run, problem, loading } = useOperation("getRunTrial", { runId }, { live: ["inbox"] });
  useEffect(() => {
    if (!run) return;
    show({ path: pathOf(run), version: { number: run.version ?? 0, definition: run.definition } });
    return () => show(undefined);
  }, [show, run]);

  const footer = run && (
    <>
      <LinkButton href={`/inbox?conversation=${run.conversationId}`} variant="ghost">
        {t("conversation")}
      </LinkButton>
      {editable && (
        <Button icon={Play} onClick={() => onTry(run.messageId)}>
          {t("onDraft")}
        </Button>
      )}
    </>
  );
  return (
    <Panel title={t("pastRun")} footer={footer} onClose={onClose}>
      <ProblemNote problem={problem} />
      {loading && <Loading />}
      {run && <TrialView trial={run} />}
    </Panel>
  );
}
