import { Download, Paperclip } from "lucide-react";
import { useState } from "react";
import { call, downloadUrl, type OutputOf, useOperation } from "@/app/_client/index.ts";
import { Button, buttonClass, Dialog, Note, ProblemNote, useProblemToast } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

type Asked = OutputOf<"describeFlowExport"> & { number?: number };

/** `start` downloads the draft or a version. If the file would not be the whole published flow, `dialog` says so first. */
export function useExport(id: string) {
  const showProblem = useProblemToast();
  const [asked, setAsked] = useState<Asked>();

  async function begin(number: number | undefined) {
    const described = await call("describeFlowExport", { id, number });
    if (described.unpublished || described.attachments.length > 0) return setAsked({ ...described, number });
    Object.assign(document.createElement("a"), {
      href: downloadUrl("exportFlow", { id, number }),
      download: "",
    }).click();
  }

  return {
    start: (number?: number) => begin(number).catch(showProblem),
    dialog: asked && <ExportDialog id={id} asked={asked} onClose={() => setAsked(undefined)} />,
  };
}

function ExportDialog({ id, asked, onClose }: { id: string; asked: Asked; onClose(): void }) {
  const t = useMessages();
  const live = asked.unpublished ? (asked.published ?? undefined) : undefined;
  const [number, setNumber] = useState(live ?? asked.number);
  const { data, problem } = useOperation("describeFlowExport", { id, number }, { live: ["flows"] });
  const choices = live ? [{ value: live, label: t("published", { number: live }) }, { label: t("draft") }] : [];
  const footer = (
    <>
      <Button onClick={onClose}>{t("cancel")}</Button>
      <a
        href={downloadUrl("exportFlow", { id, number })}
        download
        className={buttonClass({ variant: "primary" })}
        onClick={onClose}
      >
        <Download aria-hidden className="size-4" />
        {t("download")}
      </a>
    </>
  );
  return (
    <Dialog size="sm" onOpenChange={onClose} title={t("export")} footer={footer}>
      <div className="flex flex-col gap-2">
        {choices.map(({ value, label }) => (
          <label
            key={label}
            className="flex min-h-10 cursor-pointer items-center gap-3 rounded-lg border px-3 py-2 has-checked:border-accent has-checked:ring-1 has-checked:ring-accent"
          >
            <input
              type="radio"
              name="which"
              checked={value === number}
              onChange={() => setNumber(value)}
              className="size-4 shrink-0"
            />
            {label}
          </label>
        ))}
        {asked.published === null && <Note title={t("neverPublished")} />}
        <ProblemNote problem={problem} />
        {data && data.attachments.length > 0 && (
          <Note tone="warning" icon={Paperclip} title={t("leftOut")}>
            <ul>
              {data.attachments.map(({ id: file, step, name }) => (
                <li key={`${step} ${file}`}>{t("attachment", { name, step })}</li>
              ))}
            </ul>
          </Note>
        )}
      </div>
    </Dialog>
  );
}
