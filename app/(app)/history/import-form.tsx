import { FileUp } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAction } from "@/app/_client/index.ts";
import { useLocale } from "@/app/_i18n/index.ts";
import { Button, Note, Options, ProblemNote, ProgressBar, pickFile, Select } from "@/app/_ui/index.ts";
import { type Import, useImport } from "./imports.ts";
import { useMessages } from "./messages.ts";

export const USUAL_DAYS = 90;
const EVERYTHING = 36_500;

export function PeriodSelect({ days, onChange }: { days: number; onChange(days: number): void }) {
  const t = useMessages();
  return (
    <Select aria-label={t("period")} value={days} onValue={(value) => onChange(Number(value))}>
      <Options
        of={[30, USUAL_DAYS, 180, 365, EVERYTHING]}
        label={(period) => (period === EVERYTHING ? t("import.all") : t("lastDays", { days: period }))}
      />
    </Select>
  );
}

/** Brings in older mail, from the server or from a file. */
export function ImportForm({ mailbox, primary }: { mailbox: { id: string; sample: boolean }; primary?: boolean }) {
  const t = useMessages();
  const language = useLocale();
  const mailboxId = mailbox.id;
  const latest = useImport(mailboxId);
  const importing = useAction("importHistory");
  const uploading = useAction("uploadHistory");
  const [days, setDays] = useState(USUAL_DAYS);
  return (
    <div className="flex flex-col gap-3">
      {latest && <ImportStatus latest={latest} />}
      {latest?.status !== "running" && (
        <div className="flex flex-wrap items-center gap-2">
          {!mailbox.sample && (
            <div className="w-44">
              <PeriodSelect days={days} onChange={setDays} />
            </div>
          )}
          <Button
            variant={primary ? "primary" : undefined}
            pending={importing.pending}
            onClick={() => importing.run({ mailboxId, days, language })}
          >
            {latest?.status === "failed" ? t("retry") : t("import.start")}
          </Button>
          <Button
            variant="ghost"
            icon={FileUp}
            pending={uploading.pending}
            onClick={() => pickFile((upload) => uploading.run({ mailboxId, size: upload.size }, { upload }))}
          >
            {t("import.mbox")}
          </Button>
        </div>
      )}
    </div>
  );
}

interface StatusProps {
  latest: Import;
  actions?: ReactNode;
  className?: string;
}

export function ImportStatus({ latest, ...note }: StatusProps) {
  const t = useMessages();
  const { status, mails: count, share, skipped, problem } = latest;
  if (status === "running")
    return <ProgressBar label={count > 0 ? t("import.running", { count }) : t("import.starting")} share={share} />;
  if (status === "failed") return <ProblemNote problem={problem} {...note} />;
  return (
    <Note tone={count > 0 ? "success" : "neutral"} title={t("import.done", { count })} {...note}>
      {skipped > 0 && t("import.skipped", { count: skipped })}
    </Note>
  );
}
