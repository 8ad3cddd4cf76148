import { FileUp } from "lucide-react";
import { useState } from "react";
import { useAction, useOperation } from "@/app/_client/index.ts";
import { Button, Note, ProblemNote, Select } from "@/app/_ui/index.ts";
import { useEditor } from "../_editor/editor-state.tsx";
import { pickFile } from "../_editor/file-picker.ts";
import { PanelSection } from "../_editor/panel.tsx";
import { useMessages } from "./messages.ts";
import { ProgressBar } from "./progress-bar.tsx";

const EVERYTHING = 36_500;
const PERIODS = [30, 90, 365, EVERYTHING];

/** Brings in older mail to replay, from the server or from a file. */
export function HistoryImport() {
  const t = useMessages();
  const { info } = useEditor();
  const all = useOperation("listMailboxes", {}).data?.items;
  const imports = useOperation("listHistoryImports", {}, { live: ["progress"], refetchInterval: 10_000 }).data?.items;
  const importing = useAction("importHistory");
  const uploading = useAction("uploadHistory");
  const [chosen, choose] = useState<string>();
  const [days, setDays] = useState(90);

  const mailboxes = all?.filter(({ flowId }) => info.mailboxes.length === 0 || flowId === info.id);
  const mailbox = mailboxes?.find(({ id }) => id === chosen) ?? mailboxes?.[0];
  if (!mailbox) return mailboxes ? <Note>{t("history.noMailbox")}</Note> : null;
  const mailboxId = mailbox.id;
  const latest = imports?.find((one) => one.mailboxId === mailboxId);
  const busy = latest?.status === "running" || uploading.pending;
  return (
    <PanelSection title={t("history.title")}>
      <p className="-mt-1 text-muted text-sm">{t("history.about")}</p>
      {mailboxes?.length !== 1 && (
        <Select aria-label={t("mailbox")} value={mailboxId} onChange={({ target }) => choose(target.value)}>
          {mailboxes?.map(({ id, address }) => (
            <option key={id} value={id}>
              {address}
            </option>
          ))}
        </Select>
      )}
      {!mailbox.sample && (
        <div className="flex gap-2">
          <Select
            aria-label={t("period")}
            value={days}
            className="grow"
            onChange={({ target }) => setDays(Number(target.value))}
          >
            {PERIODS.map((period) => (
              <option key={period} value={period}>
                {period === EVERYTHING ? t("history.all") : t("lastDays", { days: period })}
              </option>
            ))}
          </Select>
          <Button disabled={busy} pending={importing.pending} onClick={() => importing.run({ mailboxId, days })}>
            {t("history.import")}
          </Button>
        </div>
      )}
      <Button
        size="sm"
        variant="ghost"
        icon={FileUp}
        disabled={busy}
        className="-ml-2 self-start"
        onClick={() => pickFile((upload) => uploading.run({ mailboxId, size: upload.size }, { upload }))}
      >
        {t("history.mbox")}
      </Button>
      {latest?.status === "running" && (
        <ProgressBar label={t("history.running", { count: latest.mails })} share={latest.share} />
      )}
      {latest?.status === "done" && (
        <Note tone="success" title={t("history.done", { count: latest.mails })}>
          {latest.skipped > 0 && t("history.skipped", { count: latest.skipped })}
        </Note>
      )}
      <ProblemNote problem={latest?.problem} />
    </PanelSection>
  );
}
