import { useState } from "react";
import { useViewer } from "@/app/_client/index.ts";
import { Button, Note } from "@/app/_ui/index.ts";
import { ImportForm, ImportStatus } from "./import-form.tsx";
import { JourneyStep, type StepProps } from "./journey-step.tsx";
import { useMessages } from "./messages.ts";

export function ImportStep({ mailbox, latest }: StepProps) {
  const t = useMessages();
  const may = useViewer().can("design");
  const [again, setAgain] = useState(false);
  const done = latest?.status === "done" && latest.mails > 0;
  const form = may && (again || !done);
  return (
    <JourneyStep
      title={t("import.title")}
      about={mailbox.sample ? t("import.sample") : t("import.about")}
      state={done ? "done" : "open"}
    >
      {form && <ImportForm mailbox={mailbox} primary={!done} />}
      {!form && latest && (
        <ImportStatus
          latest={latest}
          actions={
            may && (
              <Button size="sm" onClick={() => setAgain(true)}>
                {t("import.more")}
              </Button>
            )
          }
        />
      )}
      {!may && !latest && <Note>{t("import.ask")}</Note>}
      {latest?.status === "running" && <p className="mt-3 text-muted text-sm">{t("import.meanwhile")}</p>}
    </JourneyStep>
  );
}
