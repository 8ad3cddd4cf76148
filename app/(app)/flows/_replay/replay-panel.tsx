import { FastForward } from "lucide-react";
import { useState } from "react";
import { useAction, useOperation } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Button, Field, FormDialog, Input, Note, ProblemNote, ProgressBar } from "@/app/_ui/index.ts";
import { useEditor } from "../_editor/editor-state.tsx";
import { Panel } from "../_editor/panel.tsx";
import { CareComparison } from "./care.tsx";
import { HistoryImport } from "./history.tsx";
import { useMessages } from "./messages.ts";
import { type Replay, Results } from "./results.tsx";

export function ReplayPanel({ onTry, onClose }: { onTry(messageId: string): void; onClose(): void }) {
  const t = useMessages();
  const format = useFormat();
  const { id, unsaved, save } = useEditor();
  const { data: replay, problem } = useOperation(
    "getReplay",
    { id },
    { live: ["progress", "flows", "mailboxes"], refetchInterval: 10_000 },
  );
  const starting = useAction("startReplay", { inline: true });
  const stopping = useAction("stopReplay");
  const running = replay?.status === "running";
  const outdated = new Set(replay ? [...(unsaved ? ["draft" as const] : []), ...replay.outdated] : []);
  const stale = outdated.size > 0;
  const start = async (allowedCalls = 0) => (await save()) && starting.run({ id, allowedCalls });

  const footer = running ? (
    <Button pending={stopping.pending} onClick={() => stopping.run({ id })}>
      {t("stop")}
    </Button>
  ) : (
    <Button
      variant={!replay || stale ? "primary" : "secondary"}
      icon={FastForward}
      pending={starting.pending}
      onClick={() => start()}
    >
      {t(replay ? "again" : "start")}
    </Button>
  );
  return (
    <Panel title={t("title")} footer={footer} onClose={onClose}>
      {!replay && <p className="text-muted text-sm">{t("about")}</p>}
      <ProblemNote problem={starting.problem ?? problem ?? replay?.problem} />
      {running && (
        <ProgressBar
          label={t("progress", { done: replay.done, total: replay.total })}
          share={replay.done / (replay.total || 1)}
        />
      )}
      {replay && !running && (
        <>
          <p role="status" className="flex items-baseline justify-between gap-3 font-semibold">
            {t("replayed", { count: replay.done })}
            <span className="font-normal text-muted text-xs">{format.when(replay.createdAt)}</span>
          </p>
          {replay.total === 0 && <Note>{t("empty")}</Note>}
          {replay.status === "stopped" && !replay.problem && <Note>{t("stopped")}</Note>}
          {replay.neededCalls > 0 && !stale && <Spending replay={replay} onAllow={start} />}
        </>
      )}
      {stale && (
        <Note tone="warning" title={t("stale")}>
          {[...outdated].map((what) => t(`outdated.${what}`)).join(" ")}
        </Note>
      )}
      {replay && replay.done > 0 && <Results replay={replay} onTry={onTry} />}
      <CareComparison onTry={onTry} />
      <div className="border-t pt-4">
        <HistoryImport />
      </div>
    </Panel>
  );
}

function Spending({
  replay: { neededCalls, estimatedCost },
  onAllow,
}: {
  replay: Replay;
  onAllow(calls: number): void;
}) {
  const t = useMessages();
  const format = useFormat();
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Note
        tone="model"
        title={t("spend.title", { count: neededCalls })}
        actions={
          <Button size="sm" onClick={() => setAsking(true)}>
            {t("spend.ask")}
          </Button>
        }
      >
        {t("spend.body")}
      </Note>
      <FormDialog
        size="sm"
        open={asking}
        onOpenChange={setAsking}
        title={t("spend.question")}
        description={
          estimatedCost === null ? t("spend.noEstimate") : t("spend.estimate", { cost: format.money(estimatedCost) })
        }
        onSubmit={(form) => {
          setAsking(false);
          onAllow(Number(form.get("allowedCalls")));
        }}
        action={t("spend.confirm")}
        cancel
      >
        <Field label={t("spend.limit")} hint={t("spend.hint")}>
          <Input name="allowedCalls" type="number" min={1} max={1_000_000} required defaultValue={neededCalls} />
        </Field>
      </FormDialog>
    </>
  );
}
